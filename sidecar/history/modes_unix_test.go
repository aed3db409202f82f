//go:build unix

package history

import (
	"io/fs"
	"os"
	"testing"
)

func TestHistoryIsOwnerOnlyAndARestoredNoteKeepsItsMode(t *testing.T) {
	r := newRig(t, linked)
	r.must(os.Chmod(r.vault.Abs("Q.md"), 0o640))
	r.prompt("s", "go").bash(func() { r.rm("Q.md") })
	r.undo(0)
	for path, want := range map[string]fs.FileMode{
		r.vault.Abs("Q.md"): 0o640, r.store.folder: 0o700, r.store.path(1, stepsFile): 0o600, r.store.path(1, textsFile): 0o600,
	} {
		info, err := os.Stat(path)
		r.must(err)
		if info.Mode().Perm() != want {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
}
