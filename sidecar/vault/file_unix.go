//go:build unix

package vault

import (
	"io/fs"
	"unsafe"

	"golang.org/x/sys/unix"

	"vaultlink/graph"
)

func stat(absPath string, _ fs.DirEntry) (status, error) {
	var s unix.Stat_t
	err := unix.Lstat(absPath, &s)
	return status{
		stamp: graph.Stamp{
			Size: s.Size, ModTime: s.Mtim.Nano(), ChangeTime: s.Ctim.Nano(), Inode: s.Ino, Mode: uint32(fs.FileMode(s.Mode).Perm()),
			HardLinked: s.Nlink > 1,
		},
		regular:     s.Mode&unix.S_IFMT == unix.S_IFREG,
		placeholder: dataless(&s),
	}, err
}

// readFile fills data, and makes it the text, in three system calls, where os.ReadFile makes
// nine. A file that has grown since has a new stamp, and is read again.
func readFile(absPath string, data []byte) (string, error) {
	fd, err := unix.Open(absPath, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", err
	}
	defer unix.Close(fd)
	filled := 0
	for filled < len(data) {
		n, err := unix.Read(fd, data[filled:])
		if err != nil {
			return "", err
		}
		if n == 0 {
			break
		}
		filled += n
	}
	return unsafe.String(unsafe.SliceData(data), filled), nil // data is never written again
}
