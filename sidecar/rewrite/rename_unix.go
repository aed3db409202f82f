//go:build unix

package rewrite

import (
	"errors"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// renameToFree fails with fs.ErrExist if the target is taken.
func renameToFree(source, target place) error {
	from, err := source.Open(filepath.Dir(source.name))
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := target.Open(filepath.Dir(target.name))
	if err != nil {
		return err
	}
	defer to.Close()
	fromName, toName := filepath.Base(source.name), filepath.Base(target.name)
	err = renameExclusive(int(from.Fd()), fromName, int(to.Fd()), toName)
	if errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		// NFS and many FUSE mounts have only the check that came just before.
		return unix.Renameat(int(from.Fd()), fromName, int(to.Fd()), toName)
	}
	return err
}
