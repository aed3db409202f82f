package settings

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// Dir names a file or folder under ~/.vaultlink. It ignores the XDG variables,
// which differ between a login session, a service and a Flatpak, all of which
// must find the same files.
func Dir(parts ...string) string {
	home, _ := os.UserHomeDir() // Load reports a missing home
	return filepath.Join(append([]string{home, ".vaultlink"}, parts...)...)
}

// VaultID names the per-user files of the vault at root.
func VaultID(root string) string {
	sum := sha256.Sum256([]byte(root))
	return hex.EncodeToString(sum[:8])
}

// WriteFile replaces a file atomically. A new file, and any folder made for
// it, is for its owner only.
func WriteFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return retryOnWindows(func() error { return atomic.WriteFile(path, bytes.NewReader(data)) })
}

// ReadFile reads a file that WriteFile may be replacing.
func ReadFile(path string) (data []byte, err error) {
	err = retryOnWindows(func() error {
		data, err = os.ReadFile(path)
		return err
	})
	return data, err
}

// retryOnWindows outlasts the moment for which Windows refuses to replace a
// file that is being read, or to read one that is being replaced.
func retryOnWindows(try func() error) error {
	err := try()
	for pause := time.Millisecond; runtime.GOOS == "windows" && pause < time.Second; pause *= 2 {
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			break
		}
		time.Sleep(pause)
		err = try()
	}
	return err
}

// RemoveDrafts removes what a killed WriteFile left beside path: its name with
// digits added. The caller must be the file's only writer.
func RemoveDrafts(path string) {
	folder, name := filepath.Split(path)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		suffix, related := strings.CutPrefix(entry.Name(), name)
		if related && suffix != "" && strings.Trim(suffix, "0123456789") == "" {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
