package vault

import "golang.org/x/sys/unix"

func dataless(*unix.Stat_t) bool { return false }

// sendsEvents is false where another machine or program can change a file
// without this kernel's knowledge, as Windows does under WSL.
func sendsEvents(folder string) bool {
	var system unix.Statfs_t
	if unix.Statfs(folder, &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.V9FS_MAGIC, unix.FUSE_SUPER_MAGIC:
		return false
	}
	return true
}
