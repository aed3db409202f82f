// Package rewrite changes several files of a vault as one: a plan is carried
// out whole, or rolled back. A journal outside the vault lets the next start
// roll back a plan whose process was killed.
//
// Notes are written in place, which keeps their mode, owner, creation time and
// hard links, and puts no temporary file in a synced folder. The price is that a
// kill can tear a note, which the journal mends.
package rewrite

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"vaultlink/sidecar/settings"
)

const lockWait = 30 * time.Second

// The causes for which a step is refused.
var (
	ErrChanged = errors.New("it changed a moment ago; try again")
	ErrExists  = errors.New("a file of that name exists; move it away or choose another name")
	ErrOutside = errors.New("it lies outside the vault and its linked folders")
)

// A Vault is the folders that plans may change.
type Vault struct {
	Root   string   // real path
	Linked []string // folders outside Root that the user allows, or the symlinks to them

	// Record, if set, is called with a plan's id once all its steps are done. That
	// record makes the plan final, so a kill leaves both or neither.
	Record func(plan string)
	// Settle, if set, says whether a plan that was cut short got its record.
	Settle func(plan string) (recorded bool)

	// fault runs at each point where the process could die or the disk fill.
	fault func() error
}

// Apply carries out the steps in order. If one fails, those before it are rolled
// back. It waits for any other plan on the same vault.
func (v Vault) Apply(ctx context.Context, steps []Step) error {
	lock, err := v.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	if _, err := v.rollBackUnfinished(); err != nil {
		return err
	}
	if steps, err = v.prepare(steps); err != nil || len(steps) == 0 {
		return err
	}
	j := &journal{vault: v, id: rand.Text(), steps: steps, current: -1}
	if err := j.save(); err != nil {
		return fmt.Errorf("cannot write the journal, so nothing was changed: %w", err)
	}
	err = j.run()
	if err == nil {
		if v.Record != nil {
			v.Record(j.id)
		}
		return j.discard()
	}
	left, rollbackErr := j.rollBack()
	if rollbackErr != nil {
		return fmt.Errorf("%w; the steps before it will be rolled back at the next start, as that failed too", err)
	}
	if len(left.Paths) > 0 {
		return fmt.Errorf("%w; %s", err, left)
	}
	return err
}

// Recover rolls back a plan that was cut short, if there is one.
func (v Vault) Recover(ctx context.Context) (Leftovers, error) {
	entries, _ := os.ReadDir(v.folder()) // there is none before the first plan
	isPlanOrDraft := func(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), planFile) }
	if !slices.ContainsFunc(entries, isPlanOrDraft) {
		return Leftovers{}, nil
	}
	lock, err := v.lock(ctx)
	if err != nil {
		return Leftovers{}, err
	}
	defer lock.Close()
	return v.rollBackUnfinished()
}

// Leftovers are the files that a rollback left as they are, because someone had
// changed them since.
type Leftovers struct {
	Paths  []string
	Folder string // holds their earlier texts
}

func (l Leftovers) String() string {
	return fmt.Sprintf("%s changed meanwhile and could not be rolled back; earlier texts are in %s", strings.Join(l.Paths, ", "), l.Folder)
}

func (v Vault) rollBackUnfinished() (Leftovers, error) {
	settings.RemoveDrafts(v.journalPath())
	j, err := v.loadJournal()
	if j == nil {
		return Leftovers{}, err
	}
	if v.Settle != nil && v.Settle(j.id) {
		return Leftovers{}, j.discard()
	}
	// With the vault's drive unplugged, every file would seem deleted by the user.
	if _, err := os.Stat(v.Root); err != nil {
		return Leftovers{}, fmt.Errorf("cannot roll back an unfinished change: %w", err)
	}
	left, err := j.rollBack()
	if err != nil {
		return left, fmt.Errorf("cannot roll back an unfinished change: %w", err)
	}
	return left, nil
}

func (v Vault) folder() string { return settings.Dir("journal", settings.VaultID(v.Root)) }

func (v Vault) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(v.folder(), 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the journal's folder: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(v.folder(), "lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("another move or undo holds this vault (%w); try again when it ends", err)
	}
	return lock, nil
}

func (v Vault) mayFail() error {
	if v.fault == nil {
		return nil
	}
	return v.fault()
}
