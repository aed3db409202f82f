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

// A trash is that folder as it was read.
type trash struct {
	private []string             // its private notes
	folders map[string]time.Time // by absolute path
}

func readTrash(ctx context.Context, root string, rules *privacy.Rules) trash {
	top := filepath.Join(root, trashFolder)
	t := trash{folders: map[string]time.Time{top: modTime(top)}}
	_ = filepath.WalkDir(top, func(abs string, entry fs.DirEntry, err error) error {
		path, _ := filepath.Rel(root, abs)
		if err == nil && entry.IsDir() {
			t.folders[abs] = modTime(abs)
		} else if path = filepath.ToSlash(path); graph.HasText(path) && (rules.Path(path) || privacy.MarkedOnDisk(abs)) {
			t.private = append(t.private, path)
		}
		return ctx.Err()
	})
	return t
}

// changed says whether a file has come or gone since. Nobody edits one in there.
func (t trash) changed() bool {
	for folder, was := range t.folders {
		if !modTime(folder).Equal(was) {
			return true
		}
	}
	return false
}

func modTime(path string) time.Time {
	if info, err := os.Lstat(path); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

func readNote(root, path string) string {
	text, _ := privacy.ReadRegular(filepath.Join(root, path), privacy.MaxNote) // nor could the shell read it
	return text
}
