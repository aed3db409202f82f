package rewrite

import (
	"cmp"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// renameToFree fails with fs.ErrExist if the target is taken.
func renameToFree(source, target place) error {
	from, fromErr := windows.UTF16PtrFromString(filepath.Join(source.Name(), source.name))
	to, toErr := windows.UTF16PtrFromString(filepath.Join(target.Name(), target.name))
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	return windows.MoveFileEx(from, to, 0)
}
