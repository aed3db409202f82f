package rewrite

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sync/errgroup"

	"vaultlink/sidecar/settings"
)

// A journal's file is the heading, the number of the current step, the SHA-256
// of the rest, and the steps and the id as gobs, which keep text that is not UTF-8.
const (
	planFile     = "plan"
	heading      = "vaultlink journal 1\n"
	numberFormat = "%010d"
	numberEnd    = len(heading) + 10
	stepsStart   = numberEnd + sha256.Size
)

// A journal is a plan under way. The steps before the current one are done, the
// current one may be half done, and the later ones are not begun or rolled back.
type journal struct {
	vault   Vault
	id      string
	steps   []Step
	current int
}

func (v Vault) journalPath() string { return filepath.Join(v.folder(), planFile) }

func (j *journal) save() error {
	var steps bytes.Buffer
	encoder := gob.NewEncoder(&steps)
	if err := cmp.Or(encoder.Encode(j.steps), encoder.Encode(j.id), j.vault.mayFail()); err != nil {
		return err
	}
	data := fmt.Appendf(nil, heading+numberFormat+"%s%s", j.current, sha256.Sum256(steps.Bytes()), steps.Bytes())
	return settings.WriteFile(j.vault.journalPath(), data)
}

// loadJournal gives nil if no plan is under way.
func (v Vault) loadJournal() (*journal, error) {
	data, err := settings.ReadFile(v.journalPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the journal of an unfinished change: %w", err)
	}
	if len(data) > stepsStart && bytes.HasPrefix(data, []byte(heading)) &&
		sha256.Sum256(data[stepsStart:]) == [sha256.Size]byte(data[numberEnd:]) {
		j, decoder := &journal{vault: v}, gob.NewDecoder(bytes.NewReader(data[stepsStart:]))
		j.current, err = strconv.Atoi(string(data[len(heading):numberEnd]))
		if err == nil && decoder.Decode(&j.steps) == nil && decoder.Decode(&j.id) == nil && j.current < len(j.steps) {
			return j, nil
		}
	}
	return nil, fmt.Errorf("the journal %s is damaged, or from a newer vaultlink; upgrade, or check the vault and delete that file", v.journalPath())
}

// reach makes a step the current one. It writes in place, which needs no free room.
func (j *journal) reach(step int) error {
	if err := j.vault.mayFail(); err != nil {
		return err
	}
	file, err := os.OpenFile(j.vault.journalPath(), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(fmt.Appendf(nil, numberFormat, step), int64(len(heading)))
	if err == nil {
		j.current = step
	}
	return cmp.Or(err, file.Close())
}

func (j *journal) run() error {
	for i, s := range j.steps {
		err := j.vault.check(s)
		if err == nil {
			err = j.reach(i)
		}
		if err == nil {
			err = j.vault.perform(s)
		}
		if err != nil {
			return s.failed(err)
		}
	}
	return j.vault.mayFail()
}

// discard drops the journal once the texts that it protects are on the disk.
// Flushing them side by side lets the file system commit them together.
func (j *journal) discard() error {
	var flushes errgroup.Group
	flushes.SetLimit(32)
	for _, s := range j.steps {
		if s.Before != s.After || s.Action == rename {
			flushes.Go(func() error {
				j.vault.flush(s.target())
				return nil
			})
		}
	}
	return cmp.Or(flushes.Wait(), os.Remove(j.vault.journalPath()))
}
