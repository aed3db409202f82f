package rewrite

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"vaultlink/sidecar/settings"
)

// rollBack takes back the steps that were begun, last first. It can be cut short
// and run again.
func (j *journal) rollBack() (Leftovers, error) {
	left := Leftovers{Folder: filepath.Join(j.vault.folder(), "kept")}
	for i, halfDone := j.current, true; i >= 0; i, halfDone = i-1, false {
		s := j.steps[i]
		err := j.reach(i)
		if err == nil {
			err = j.revert(s, halfDone)
		}
		if errors.Is(err, ErrChanged) || errors.Is(err, ErrExists) || errors.Is(err, ErrOutside) {
			left.Paths = append(left.Paths, s.target())
			err = keep(left.Folder, s)
		}
		if err != nil {
			return left, s.inverse().failed(err)
		}
	}
	return left, j.discard()
}

// keep saves the text that a step replaced, which cannot be put back.
func keep(folder string, s Step) error {
	if s.Before == "" {
		return nil
	}
	sum := sha256.Sum256([]byte(s.Before))
	return settings.WriteFile(filepath.Join(folder, fmt.Sprintf("%x", sum[:4]), path.Base(s.Path)), []byte(s.Before))
}

func (j *journal) revert(s Step, halfDone bool) error {
	v, back := j.vault, s.inverse()
	switch s.Action {
	case write, create, remove:
		return j.revertText(s, halfDone)
	case rename:
		if _, err := v.lstat(s.To); err != nil {
			return nil //nolint:nilerr // never moved, moved back already, or deleted by the user
		}
	}
	if err := v.check(back); err != nil {
		return err
	}
	return v.perform(back)
}

func (j *journal) revertText(s Step, halfDone bool) error {
	v, back := j.vault, s.inverse()
	text, err := v.read(s.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && s.Action == remove:
		return v.perform(back)
	case errors.Is(err, fs.ErrNotExist) && s.Action == write:
		return ErrChanged
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case text == s.Before && s.Action != create:
		return nil
	case text == s.After && s.Action != remove, halfDone && isTorn(text, s.Before, s.After):
		if s.Action == remove {
			back.Action = write // an earlier rollback had begun to restore it
		}
		return v.perform(back)
	case s.Action == write:
		return j.revertAroundEdit(s, text, halfDone)
	}
	return ErrChanged
}

// revertAroundEdit takes a write out of a note that someone has edited since.
func (j *journal) revertAroundEdit(s Step, text string, halfDone bool) error {
	merged, clean := Merge(s.After, text, s.Before)
	if !clean {
		return ErrChanged
	}
	if halfDone { // the edit may have been made to a torn text
		if err := keep(filepath.Join(j.vault.folder(), "kept"), s); err != nil {
			return err
		}
	}
	// The journal must hold the edit before the only copy of it is overwritten.
	j.steps[j.current] = Write(s.Path, merged, text)
	if err := j.save(); err != nil {
		return err
	}
	return j.vault.perform(j.steps[j.current].inverse())
}

// isTorn says whether writing a and b over each other could have left the text.
func isTorn(text, a, b string) bool {
	if len(text) < min(len(a), len(b)) {
		return false
	}
	for i := range len(text) {
		if (i >= len(a) || text[i] != a[i]) && (i >= len(b) || text[i] != b[i]) {
			return false
		}
	}
	return true
}
