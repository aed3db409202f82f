package vault

import (
	"io/fs"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"vaultlink/graph"
	"vaultlink/sidecar/privacy"
)

// stat takes the facts from the folder's listing, if it is given the entry.
func stat(absPath string, entry fs.DirEntry) (status, error) {
	var info fs.FileInfo
	var err error
	if entry != nil {
		info, err = entry.Info()
	} else {
		info, err = os.Lstat(absPath)
	}
	if err != nil {
		return status{}, err
	}
	const remote = windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS | windows.FILE_ATTRIBUTE_OFFLINE
	attributes, _ := info.Sys().(*syscall.Win32FileAttributeData)
	written := info.ModTime().UnixNano()
	return status{
		stamp:       graph.Stamp{Size: info.Size(), ModTime: written, ChangeTime: written, Mode: uint32(info.Mode().Perm())},
		regular:     info.Mode().Type()&^fs.ModeIrregular == 0,
		placeholder: attributes != nil && attributes.FileAttributes&remote != 0,
	}, nil
}

// readFile makes data the text if that fits. It may not, since a listing lags
// behind a file that is open.
func readFile(absPath string, data []byte) (string, error) {
	text, err := privacy.ReadRegular(absPath, privacy.MaxNote)
	if len(text) != len(data) {
		return text, err
	}
	copy(data, text)
	return unsafe.String(unsafe.SliceData(data), len(data)), err // data is never written again
}

// sendsEvents is false because a watched folder blocks the renaming of those above it.
func sendsEvents(string) bool { return false }
