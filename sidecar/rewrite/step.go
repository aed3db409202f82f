package rewrite

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

type action int

const (
	write action = iota
	create
	remove
	rename
	makeFolder
	removeFolder
)

// A Step is one change. Its paths are relative to the vault, with slashes, and
// spelled as on the disk once the steps before it have run.
type Step struct {
	Action        action
	Path, To      string
	Before, After string
	Mode          fs.FileMode // 0 is the default for a new file
}

// Write replaces a file's text, which must still be before.
func Write(path, before, after string) Step {
	return Step{Action: write, Path: path, Before: before, After: after}
}

// Create makes a file that must not exist, and its folders. A mode of 0 is the default.
func Create(path, text string, mode fs.FileMode) Step {
	return Step{Action: create, Path: path, After: text, Mode: mode}
}

// Remove removes a file, whose text must still be before.
func Remove(path, before string) Step { return Step{Action: remove, Path: path, Before: before} }

// Rename moves a file or folder to a path that must be free, and makes its folders.
func Rename(from, to string) Step { return Step{Action: rename, Path: from, To: to} }

// Aside names a place beside path at which a file can wait between two renames.
func Aside(at string, n int) string {
	return path.Join(path.Dir(at), fmt.Sprintf("vaultlink-moving-%d", n))
}

func (s Step) inverse() Step {
	s.Before, s.After = s.After, s.Before
	switch s.Action {
	case create:
		s.Action = remove
	case remove:
		s.Action = create
	case rename:
		s.Path, s.To = s.To, s.Path
	case makeFolder:
		s.Action = removeFolder
	case removeFolder:
		s.Action = makeFolder
	}
	return s
}

// target is the path that the step makes or changes.
func (s Step) target() string { return cmp.Or(s.To, s.Path) }

// failed names the step's files in its error, without the real paths that the
// system's errors hold.
func (s Step) failed(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	if s.Action == rename {
		return fmt.Errorf("cannot move %s to %s: %w", s.Path, s.To, err)
	}
	return fmt.Errorf("cannot change %s: %w", s.Path, err)
}

// prepare spells out what a rollback must know: the folders that are made, and
// the modes of what is removed.
func (v Vault) prepare(steps []Step) ([]Step, error) {
	var full []Step
	planned := map[string]bool{".": true}
	for _, s := range steps {
		if !isInside(s.Path) || !isInside(s.target()) {
			return nil, s.failed(ErrOutside)
		}
		switch s.Action {
		case remove:
			if info, err := v.lstat(s.Path); err == nil {
				s.Mode = info.Mode().Perm()
			}
		case create, rename:
			full = append(full, v.missingFolders(s.target(), planned)...)
		}
		if s.Action == rename && strings.EqualFold(norm.NFC.String(s.Path), norm.NFC.String(s.To)) {
			// Where the disk ignores case, the new name is taken until the old one is gone.
			aside := Aside(s.Path, 0)
			full = append(full, Rename(s.Path, aside))
			s.Path = aside
		}
		full = append(full, s)
	}
	return full, nil
}

func isInside(name string) bool {
	return name != "." && name == path.Clean(name) && filepath.IsLocal(filepath.FromSlash(name))
}

func (v Vault) missingFolders(file string, planned map[string]bool) (steps []Step) {
	for folder := path.Dir(file); !planned[folder]; folder = path.Dir(folder) {
		planned[folder] = true
		if _, err := v.lstat(folder); errors.Is(err, fs.ErrNotExist) {
			steps = append(steps, Step{Action: makeFolder, Path: folder})
		}
	}
	slices.Reverse(steps)
	return steps
}

// check refuses a step that would lose something.
func (v Vault) check(s Step) error {
	switch s.Action {
	case write, remove:
		text, err := v.read(s.Path)
		written := s.Action == write && text == s.After // by an earlier step, through a hard link
		if errors.Is(err, fs.ErrNotExist) || err == nil && text != s.Before && !written {
			return ErrChanged
		}
		return err
	case rename:
		if _, err := v.lstat(s.Path); errors.Is(err, fs.ErrNotExist) {
			return ErrChanged
		} else if err != nil {
			return err
		}
		return v.checkFree(s.To)
	case create:
		return v.checkFree(s.Path)
	}
	return nil
}

func (v Vault) checkFree(name string) error {
	_, err := v.lstat(name)
	if err == nil {
		return ErrExists
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (v Vault) perform(s Step) error {
	if err := v.mayFail(); err != nil {
		return err
	}
	switch s.Action {
	case write:
		return v.overwrite(s.Path, s.After)
	case create:
		return v.create(s.Path, s.After, s.Mode)
	case remove:
		return v.remove(s.Path)
	case rename:
		return v.rename(s.Path, s.To)
	case makeFolder:
		return v.makeFolder(s.Path)
	default:
		v.removeIfEmpty(s.Path)
		return nil
	}
}
