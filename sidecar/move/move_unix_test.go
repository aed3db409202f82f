//go:build unix

package move_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/sidecar"
	"vaultlink/sidecar/move"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

func TestAMoveAndItsUndoKeepEachFileAndItsMode(t *testing.T) {
	s := start(t)
	stat := func(path string) os.FileInfo {
		info, err := os.Stat(filepath.Join(s.Root, path))
		if err != nil {
			t.Fatal(err)
		}
		return info
	}
	was := map[string]os.FileInfo{}
	for path, mode := range map[string]os.FileMode{"a/Old.md": 0o640, "Home.md": 0o755} {
		if err := os.Chmod(filepath.Join(s.Root, path), mode); err != nil {
			t.Fatal(err)
		}
		was[path] = stat(path)
	}
	wantSame := func(old, path string) {
		t.Helper()
		// The same file has the same creation time.
		if is := stat(path); !os.SameFile(was[old], is) || is.Mode() != was[old].Mode() {
			t.Errorf("%s is another file, or has the mode %v", path, is.Mode())
		}
	}
	s.Do(t, "move", move.Request{From: "a/Old.md", To: "x/y/New.md"}, nil)
	wantSame("a/Old.md", "x/y/New.md")
	wantSame("Home.md", "Home.md")
	s.Do(t, "undo", nil, nil)
	wantSame("a/Old.md", "a/Old.md")
	wantSame("Home.md", "Home.md")
}

func TestMovesAndLinkedFolders(t *testing.T) {
	s, shared := start(t), t.TempDir()
	if err := os.Symlink(shared, filepath.Join(s.Root, "Shared")); err != nil {
		t.Fatal(err)
	}
	refused := func(from, to, want string) {
		t.Helper()
		if err := s.Client.Call(t.Context(), "move", move.Request{From: from, To: to}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s to %s gave %v, want %q", from, to, err, want)
		}
	}
	refused("a/Old.md", "Shared/", "outside")
	s.Configure(t, func(v *settings.Vault) { v.LinkedFolders = []string{shared} })
	refused("Shared", "img", "symlink")
	s.Do(t, "move", move.Request{From: "a/Old.md", To: "Shared"}, nil)
	if diff := cmp.Diff(files{"Old.md": sample["a/Old.md"]}, sidecartest.Files(t, shared)); diff != "" {
		t.Error(diff)
	}
	s.Do(t, "undo", nil, nil)
	if left := sidecartest.Files(t, shared); len(left) > 0 {
		t.Errorf("got %q", left)
	}
}

func TestHardLinkedNotesChangeOnlyAlike(t *testing.T) {
	for twin, refusal := range map[string]string{"Twin.md": "", "sub/Twin.md": "hard links"} {
		t.Run(twin, func(t *testing.T) {
			sidecartest.Home(t)
			want := files{"A.md": "[[T]]", "T.md": "", "sub/U.md": ""}
			root := sidecartest.Vault(t, want)
			if err := os.Link(filepath.Join(root, "A.md"), filepath.Join(root, twin)); err != nil {
				t.Fatal(err)
			}
			want[twin] = want["A.md"]
			// Beside sub/U.md, the bare new name would lead there.
			err := sidecar.Do(t.Context(), root, "move", move.Request{From: "T.md", To: "x/U.md"}, nil)
			if (err != nil) != (refusal != "") || err != nil && !strings.Contains(err.Error(), refusal) {
				t.Errorf("got %v, want %q", err, refusal)
			}
			if refusal == "" {
				want = files{"A.md": "[[U]]", twin: "[[U]]", "x/U.md": "", "sub/U.md": ""}
			}
			if diff := cmp.Diff(want, sidecartest.Files(t, root)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAHardLinkThatNeedsNoChangeGetsNone(t *testing.T) {
	sidecartest.Home(t)
	want := files{"a/I.md": "[[Note]]", "a/Note.md": "", "b/Note.md": ""}
	root := sidecartest.Vault(t, want)
	if err := os.Link(filepath.Join(root, "a/I.md"), filepath.Join(root, "b/Twin.md")); err != nil {
		t.Fatal(err)
	}
	want["b/Twin.md"] = want["a/I.md"]
	err := sidecar.Do(t.Context(), root, "move", move.Request{From: "a/Note.md", To: "a/New.md"}, nil)
	if diff := cmp.Diff(want, sidecartest.Files(t, root)); diff != "" || err == nil || !strings.Contains(err.Error(), "hard links") {
		t.Errorf("got %v\n%s", err, diff)
	}
}
