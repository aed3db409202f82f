package screen

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"vaultlink/graph"
	"vaultlink/sidecar/privacy"
)

// trashFolder is where Obsidian can keep deleted notes. No index holds it, but
// `grep -r` reads it.
const trashFolder = ".trash"

// trashTime changes when Obsidian puts something in the trash, which is always at its top.
func trashTime(root string) time.Time {
	if info, err := os.Lstat(filepath.Join(root, trashFolder)); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// privateTrash lists the private notes in the trash.
func privateTrash(ctx context.Context, root string, rules *privacy.Rules) (paths []string) {
	_ = filepath.WalkDir(filepath.Join(root, trashFolder), func(abs string, _ fs.DirEntry, _ error) error {
		path, _ := filepath.Rel(root, abs)
		if path = filepath.ToSlash(path); graph.HasText(path) && (rules.Path(path) || privacy.MarkedOnDisk(abs)) {
			paths = append(paths, path)
		}
		return ctx.Err()
	})
	return paths
}

func readNote(root, path string) string {
	text, _ := privacy.ReadRegular(filepath.Join(root, path), privacy.MaxNote) // nor could the shell read it
	return text
}
