package settings

import "path/filepath"

// Locate finds the innermost vault that holds path, which need not exist. A
// folder that was only ever served counts when no other vault holds the path.
func (s Settings) Locate(path string) (root string, ok bool) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", false
	}
	inUse := func(folder string) bool {
		return s.Vaults[folder].Enabled || isFolder(filepath.Join(folder, ".obsidian"))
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
