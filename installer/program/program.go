// Package program knows where this binary is, and whether it will stay there.
package program

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// The two programs of the Windows package, which differ only in whether they
// have a console.
const (
	consoleName = "vaultlink.exe"
	trayName    = "vaultlink-tray.exe"
)

// Self gives the running binary's path. It keeps its first answer, because an
// upgrade may move the running file aside and put the new one in its place.
// Tests replace it.
var Self = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	// On macOS that may be a symlink, which would pass for another copy.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path, err
})

// Console gives the program to run for its output: hooks, mcp and sidecars.
func Console() (string, error) { return twin(trayName, consoleName) }

// Tray gives the program to start at login, which on Windows opens no console.
func Tray() (string, error) { return twin(consoleName, trayName) }

// twin gives the running binary, or the wanted one beside it if this is the other.
func twin(other, wanted string) (string, error) {
	self, err := Self()
	if err != nil {
		return "", fmt.Errorf("cannot find the vaultlink program: %w", err)
	}
	folder, name := filepath.Split(self)
	if _, err := os.Stat(folder + wanted); err == nil && strings.EqualFold(name, other) {
		return folder + wanted, nil
	}
	return self, nil
}

// Temporary says whether the binary at path will vanish: it was built by
// `go run`, or macOS is running a downloaded app from a hidden copy.
func Temporary(path string) bool {
	// A build cache of any name keeps a program in a folder named SHA256-d.
	hash, cached := strings.CutSuffix(filepath.Base(filepath.Dir(path)), "-d")
	return cached && len(hash) == 64 || strings.Contains(path, "go-build") || strings.Contains(path, "/AppTranslocation/")
}

// Lasting gives the program that the system can be told to start later.
func Lasting() (string, error) {
	path, err := Tray()
	if err == nil && Temporary(path) {
		return "", fmt.Errorf("%s is a temporary binary, as `go run` makes; install vaultlink (`go install ./cmd/vaultlink`, or move the app to Applications) and run that", path)
	}
	return path, err
}
