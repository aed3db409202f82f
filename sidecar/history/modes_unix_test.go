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

func TestAWriteToAHardLinkIsToldAndUndoneUnderBothNames(t *testing.T) {
	r := newRig(t, files{"A.md": "# Risks\n", "I.md": "[[Twin#Risks]]"})
	r.must(os.Link(r.vault.Abs("A.md"), r.vault.Abs("Twin.md")))
	r.wantReport(r.prompt("s", "go").bash(func() { r.write("A.md", "# Dangers\n") }), "I.md:1 [[Twin#Risks]]")
	r.wantLeft(r.undo(0), nil)
	r.wantFiles(files{"A.md": "# Risks\n", "Twin.md": "# Risks\n", "I.md": "[[Twin#Risks]]"})
}

func TestANewHardLinkAndAWriteToItAreUndone(t *testing.T) {
	r := newRig(t, files{"A.md": "one\n"})
	r.prompt("s", "go").bash(func() {
		r.must(os.Link(r.vault.Abs("A.md"), r.vault.Abs("B.md")))
		r.write("A.md", "one\ntwo\n")
	})
	r.wantLeft(r.undo(0), nil)
	r.wantFiles(files{"A.md": "one\n"})
}

func TestAnUndoWritesOverNoOtherNoteThroughAHardLink(t *testing.T) {
	r := newRig(t, files{"A.md": "a", "B.md": "b"})
	r.prompt("s", "go").bash(func() {
		r.rm("B.md")
		r.must(os.Link(r.vault.Abs("A.md"), r.vault.Abs("B.md")))
	})
	r.wantLeft(r.undo(0), files{"B.md": "hard link"})
	r.wantFiles(files{"A.md": "a", "B.md": "a"})
}
