package settings

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// RealPath gives the one spelling of an existing path by which a vault is known.
// EvalSymlinks stops at a junction and fails beyond one, but it goes first, since
// it keeps the letter of a mapped drive, by which an agent knows its folder.
func RealPath(absPath string) (string, error) {
	resolved, err := filepath.EvalSymlinks(absPath)
	if junction, _ := os.Readlink(resolved); err != nil || junction != "" {
		return finalPath(absPath)
	}
	return resolved, nil
}

func finalPath(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	name := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &name[0], windows.MAX_LONG_PATH, 0); err != nil {
		return "", &os.PathError{Op: "resolve", Path: path, Err: err}
	}
	final := strings.TrimPrefix(windows.UTF16ToString(name), `\\?\`)
	if share, remote := strings.CutPrefix(final, `UNC\`); remote {
		return `\\` + share, nil
	}
	return final, nil
}
