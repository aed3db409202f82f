package settings

import (
	"path/filepath"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// RealPath gives the one spelling of an existing path by which a vault is known.
// macOS opens a folder in any case and Unicode form, and a vault under a second
// spelling would lack its private globs.
func RealPath(absPath string) (string, error) {
	resolved, err := filepath.EvalSymlinks(absPath)
	if err != nil {
		return "", err
	}
	return asStored(resolved), nil
}

// asStored respells as many of a path's folders as can be opened.
func asStored(path string) string {
	if stored, err := folderPath(path); err == nil {
		return stored
	}
	if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(asStored(filepath.Dir(path)), filepath.Base(path))
}

func folderPath(folder string) (string, error) {
	fd, err := unix.Open(folder, unix.O_EVTONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", err
	}
	defer unix.Close(fd)
	path := new([unix.PathMax]byte)
	var pinner runtime.Pinner // the address travels as a number
	pinner.Pin(path)
	defer pinner.Unpin()
	_, err = unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(path))))
	return unix.ByteSliceToString(path[:]), err
}
