package settings

import (
	"os"
	"path/filepath"
)

// Locate finds the innermost vault that holds path, which need not exist. A
// folder that was only ever served counts when no other vault holds the path.
func (s Settings) Locate(path string) (root string, ok bool) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", false
	}
	inUse := func(folder string) bool {
		return s.Vaults[folder].Enabled || IsFolder(filepath.Join(folder, ".obsidian"))
	}
	known := func(folder string) bool {
		_, known := s.Vaults[folder]
		return known
	}
	if root, ok := Innermost(path, inUse); ok {
		return root, true
	}
	return Innermost(path, known)
}

// Innermost gives the nearest real folder at or above an absolute path that
// passes the test. It follows the path's symlinks first, then tries the path as
// written, which is how a note in a linked folder finds its vault.
func Innermost(path string, test func(realFolder string) bool) (string, bool) {
	for ; ; path = filepath.Dir(path) {
		resolved, err := RealPath(path)
		for folder := resolved; err == nil; folder = filepath.Dir(folder) {
			if test(folder) {
				return folder, true
			}
			if folder == filepath.Dir(folder) {
				break
			}
		}
		if resolved == path || path == filepath.Dir(path) {
			return "", false
		}
	}
}

// IsFolder says whether a path leads to a folder, through any symlinks.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Holds says whether a path is at or under a folder. It compares the two as
// written, and follows no symlink.
func Holds(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}
