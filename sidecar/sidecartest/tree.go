package sidecartest

import (
	"io/fs"
	"os"
	"testing"
)

// Files reads back a vault's files, but for Obsidian's own, in the form that Vault takes.
func Files(t testing.TB, root string) map[string]string {
	t.Helper()
	files, disk := map[string]string{}, os.DirFS(root)
	err := fs.WalkDir(disk, ".", func(path string, entry fs.DirEntry, err error) error {
		if path == ".obsidian" {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(disk, path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
