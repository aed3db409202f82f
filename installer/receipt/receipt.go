// Package receipt remembers what was put on the user's machine, so that removal
// takes that and nothing else. A receipt is written before the thing itself, so
// a killed install is still removable.
package receipt

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"vaultlink/sidecar/settings"
)

// Book is a stored set of absolute paths. It has a file for each, and so needs no lock.
type Book string

// Made holds the files and folders that did not exist until we made them.
const Made Book = "made"

func (b Book) folder() string { return settings.Dir("receipts", string(b)) }

func (b Book) file(path string) string {
	return filepath.Join(b.folder(), settings.VaultID(path)+".path")
}

// Add puts path in the book.
func (b Book) Add(path string) error {
	if b.Has(path) {
		return nil
	}
	if err := settings.WriteFile(b.file(path), []byte(path)); err != nil {
		return fmt.Errorf("cannot record what is installed: %w", err)
	}
	return nil
}

// Has says whether path is in the book.
func (b Book) Has(path string) bool {
	_, err := os.Stat(b.file(path))
	return err == nil
}

// Drop takes path out of the book.
func (b Book) Drop(path string) { _ = os.Remove(b.file(path)) }

// Paths lists the book.
func (b Book) Paths() []string {
	var paths []string
	entries, _ := os.ReadDir(b.folder())
	for _, entry := range entries {
		if data, err := os.ReadFile(filepath.Join(b.folder(), entry.Name())); err == nil && filepath.Ext(entry.Name()) == ".path" {
			paths = append(paths, string(data))
		}
	}
	return paths
}

// Sweep removes the drafts that a killed Add left in any book.
func Sweep() {
	drafts, _ := fs.Glob(os.DirFS(settings.Dir("receipts")), "*/*.path?*") // the pattern is valid
	for _, draft := range drafts {
		_ = os.Remove(settings.Dir("receipts", draft))
	}
}

// Expect records as Made whichever of path and the folders above it are missing.
func Expect(path string) error {
	var missing []string
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, path)
	}
	for _, path := range missing {
		if err := Made.Add(path); err != nil {
			return err
		}
	}
	return nil
}

// Prune removes folder and those above it, for as long as they are Made and empty.
// It goes on past those that are gone already, as after a killed Prune.
func Prune(folder string) {
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if info, err := os.Lstat(folder); err == nil && (!Made.Has(folder) || info.IsDir() && os.Remove(folder) != nil) {
			return
		}
		Made.Drop(folder)
	}
}

// WriteFile replaces a file of ours, and records the folders made for it.
func WriteFile(path string, data []byte) error {
	if err := Expect(filepath.Dir(path)); err != nil {
		return err
	}
	settings.RemoveDrafts(path)
	return settings.WriteFile(path, data)
}

// RemoveFile undoes WriteFile. The file need not exist.
func RemoveFile(path string) error {
	settings.RemoveDrafts(path)
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	Prune(filepath.Dir(path))
	return nil
}
