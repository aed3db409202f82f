package move_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/sidecar"
	"vaultlink/sidecar/editor/editortest"
	"vaultlink/sidecar/history"
	"vaultlink/sidecar/move"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

type files = map[string]string

var sample = files{
	"a/Old.md":         "# Title\n![](../img/p.png)\n",
	"img/p.png":        "\x89PNG",
	"Home.md":          "[[Old]] [[a/Old#Title]] [[Diary]]\n",
	"Journal/Diary.md": "SECRET [[Old#Title]]\n",
	"b/Marked.md":      "---\nprivate: true\n---\n",
}

func start(t *testing.T) *live.Sidecar {
	sidecartest.Home(t)
	s := live.Start(t, sidecartest.Vault(t, sample))
	s.Configure(t, func(v *settings.Vault) { v.Private = []string{"Journal/**"} })
	return s
}

func wantFiles(t *testing.T, root string, removed []string, changed files) {
	t.Helper()
	want := maps.Clone(sample)
	for _, path := range removed {
		delete(want, path)
	}
	maps.Copy(want, changed)
	if diff := cmp.Diff(want, sidecartest.Files(t, root)); diff != "" {
		t.Error(diff)
	}
}

var afterMove = files{
	"x/y/New.md":       "# Title\n![](../../img/p.png)\n",
	"Home.md":          "[[New]] [[x/y/New#Title]] [[Diary]]\n",
	"Journal/Diary.md": "SECRET [[New#Title]]\n",
}

func TestAnAgentsMoveMendsPrivateNotesUnnamedAndCanBeUndone(t *testing.T) {
	s := start(t)
	agent := s.Agent(t)
	var planned, done move.Outcome
	agent.Ask("moveNote", move.Request{From: "a/Old.md", To: "x/y/New", DryRun: true}, &planned)
	wantFiles(t, s.Root, nil, nil)
	agent.Ask("moveNote", move.Request{From: filepath.Join(s.Root, "a", "Old.md"), To: "x/y/New.md"}, &done)
	wantFiles(t, s.Root, []string{"a/Old.md"}, afterMove)
	if planned.DryRun = false; !cmp.Equal(planned, done) || done.Links != 4 || done.Private != 1 || len(done.Notes) != 2 {
		t.Errorf("planned %+v\ndid %+v", planned, done)
	}
	if sent := agent.Received(); strings.Contains(sent, "Journal") || strings.Contains(sent, "Diary") {
		t.Errorf("a private note is named in %s", sent)
	}
	s.Do(t, "undo", history.UndoRequest{}, nil)
	wantFiles(t, s.Root, nil, nil)
}

func TestAfterAPlainMvOnlyTheLinksAreMended(t *testing.T) {
	s := start(t)
	sidecartest.Write(t, s.Root, "x/y/New.md", sample["a/Old.md"])
	if err := os.Remove(filepath.Join(s.Root, "a", "Old.md")); err != nil {
		t.Fatal(err)
	}
	for range 2 { // the second finds nothing to do
		var done move.Outcome
		if s.Agent(t).Ask("moveNote", move.Request{From: "a/Old.md", To: "x/y/New.md"}, &done); !done.Already {
			t.Errorf("got %+v", done)
		}
		wantFiles(t, s.Root, []string{"a/Old.md"}, afterMove)
	}
}

func TestMovesNeedNoSidecar(t *testing.T) {
	for name, c := range map[string]struct {
		from, to string
		removed  []string
		changed  files
	}{
		"into a folder": {"a/Old", "img", []string{"a/Old.md"}, files{"img/Old.md": "# Title\n![](./p.png)\n", "Home.md": "[[Old]] [[img/Old#Title]] [[Diary]]\n"}},
		"a folder":      {"img", "art/2027", []string{"img/p.png"}, files{"art/2027/p.png": "\x89PNG", "a/Old.md": "# Title\n![](../art/2027/p.png)\n"}},
		"a folder's case": {"a", "A", []string{"a/Old.md"},
			files{"A/Old.md": sample["a/Old.md"], "Home.md": "[[Old]] [[A/Old#Title]] [[Diary]]\n"}},
		"a note's case": {"a/Old.md", "a/OLD.md", []string{"a/Old.md"},
			files{"a/OLD.md": sample["a/Old.md"], "Home.md": "[[OLD]] [[a/OLD#Title]] [[Diary]]\n", "Journal/Diary.md": "SECRET [[OLD#Title]]\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			sidecartest.Home(t)
			root := sidecartest.Vault(t, sample)
			if err := sidecar.Do(t.Context(), root, "move", move.Request{From: c.from, To: c.to}, nil); err != nil {
				t.Fatal(err)
			}
			wantFiles(t, root, c.removed, c.changed)
		})
	}
}

func TestAnUnsafeMoveIsRefusedAndChangesNothing(t *testing.T) {
	s := start(t)
	agent := s.Agent(t)
	for _, c := range []struct{ from, to, want string }{
		{"a/Old.md", "Home.md", "never overwrites"},
		{"a/Old.md", "HOME.md", "never overwrites"},
		{"a/Old.md", "../Old.md", "outside"},
		{"a/Old.md", s.Root + "2/Old.md", "outside"},
		{"a/Old.md", ".trash/Old.md", "starts with a dot"},
		{".obsidian/app.json", "app.json", "starts with a dot"},
		{"a", "a/deeper", "into itself"},
		{"a/Old.md", "a", "there already"},
		{"Nowhere.md", "Else.md", "no file or folder"},
		{"Nowhere.md", "a", "no file or folder"},
		{"a/Old.md", "a/Old#2.md", "could not spell"},
		{"a/Old.md", "", "required"},
		{"Journal", "Public", "make private notes public"},
		{"Journal/Diary.md", "Diary.md", "private"},
		{"b/Marked.md", "b/Marked.txt", "private"},
		{"a/Old.md", "Diary.md", "link to a private note"},
	} {
		if _, err := agent.Call("moveNote", move.Request{From: c.from, To: c.to}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s to %s gave %v, want %q", c.from, c.to, err, c.want)
		}
	}
	wantFiles(t, s.Root, nil, nil)
}

func TestTheUserIsToldWhenAMoveMakesNotesPublic(t *testing.T) {
	s := start(t)
	var done move.Outcome
	s.Do(t, "move", move.Request{From: "Journal", To: "Log"}, &done)
	if text := done.Text(filepath.Base); !strings.Contains(text, "made 1 private file public") {
		t.Errorf("got %s", text)
	}
}

func TestRenamingAHeading(t *testing.T) {
	s := start(t)
	agent := s.Agent(t)
	var done move.Outcome
	agent.Ask("renameHeading", move.Request{Path: "a/Old", From: "Title", To: "Name", DryRun: true}, &done)
	wantFiles(t, s.Root, nil, nil)
	agent.Ask("renameHeading", move.Request{Path: "a/Old.md", From: "Title", To: "Name"}, &done)
	wantFiles(t, s.Root, nil, files{
		"a/Old.md": "# Name\n![](../img/p.png)\n", "Home.md": "[[Old]] [[a/Old#Name]] [[Diary]]\n", "Journal/Diary.md": "SECRET [[Old#Name]]\n",
	})
	if done.Links != 2 || done.Private != 1 {
		t.Errorf("got %+v", done)
	}
	if _, err := agent.Call("renameHeading", move.Request{Path: "b/Marked.md", From: "a", To: "b"}); err == nil || !strings.Contains(err.Error(), "private") {
		t.Errorf("a private note gave %v", err)
	}
}

func TestATurnIsLabelledWithWhatMoved(t *testing.T) {
	s := start(t)
	long := strings.Repeat("x", 200)
	s.Agent(t).Ask("renameHeading", move.Request{Path: "a/Old", From: "#Title", To: long}, &struct{}{})
	s.Do(t, "move", move.Request{From: "a/Old", To: "New"}, nil)
	var turns []history.Turn
	s.Do(t, "changes", nil, &turns)
	if len(turns) != 2 || turns[0].Label != "a/Old.md -> New.md" || turns[1].Label != ("a/Old.md#Title -> " + long)[:80] {
		t.Errorf("got %+v", turns)
	}
}

func TestASecondMoveRedirectsNoLink(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, files{"Old.md": "", "far/New.md": "", "s/S.md": "[[Old]] [[New]]"})
	var done move.Outcome
	for range 2 {
		if err := sidecar.Do(t.Context(), root, "move", move.Request{From: "Old.md", To: "s/New.md"}, &done); err != nil {
			t.Fatal(err)
		}
		if got := sidecartest.Files(t, root)["s/S.md"]; got != "[[New]] [[far/New]]" {
			t.Errorf("got %q", got)
		}
	}
	if text := done.Text(filepath.Base); !strings.Contains(text, "Check S.md") {
		t.Errorf("got %s", text)
	}
}

func TestAMoveLosesNoUnsavedText(t *testing.T) {
	for name, c := range map[string]struct {
		path, typed string
		saved       string // what it is after the move; "" if the editor fails to save
	}{
		"a linking note is saved first": {"Home.md", "typed [[Old]]", "typed [[New]]"},
		"a linking note is never saved": {"Home.md", "typed [[Old]]", ""},
		"the moved note is never saved": {"a/Old.md", "typed", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			plugin := editortest.Connect(t, s.Client.Status.Port, s.Client.Token)
			plugin.Notify("buffer", map[string]any{"path": c.path, "text": c.typed, "unsaved": true})
			result := make(chan error, 1)
			go func() {
				result <- s.Client.Call(t.Context(), "move", move.Request{From: "a/Old.md", To: "a/New.md"}, nil)
			}()
			plugin.Answer(plugin.Next("tabs", nil), []map[string]any{{"path": c.path, "dirty": true}})
			save := plugin.Next("save", nil)
			if c.saved != "" {
				sidecartest.Write(t, s.Root, c.path, c.typed)
				plugin.Notify("buffer", map[string]any{"path": c.path, "unsaved": false})
			}
			plugin.Answer(save, nil)
			err := <-result
			if c.saved == "" {
				if wantFiles(t, s.Root, nil, nil); err == nil || !strings.Contains(err.Error(), "unsaved text") {
					t.Errorf("got %v", err)
				}
			} else if got := sidecartest.Files(t, s.Root)[c.path]; err != nil || got != c.saved {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestUndoKeepsLaterEditsOfARenamedNoteWhoseOwnLinksChanged(t *testing.T) {
	s := start(t)
	s.Do(t, "move", move.Request{From: "a/Old.md", To: "x/y/New.md"}, nil)
	sidecartest.Write(t, s.Root, "x/y/New.md", "Later\n"+afterMove["x/y/New.md"])
	s.Do(t, "undo", nil, nil)
	wantFiles(t, s.Root, nil, files{"a/Old.md": "Later\n" + sample["a/Old.md"]})
}

func TestAMendOfNoLinkSaysThatNothingChanged(t *testing.T) {
	s := start(t)
	agent := s.Agent(t)
	for tool, request := range map[string]move.Request{
		"moveNote":      {From: "Typo.md", To: "Home.md"},
		"renameHeading": {Path: "a/Old", From: "Typo", To: "Title"},
	} {
		var done move.Outcome
		agent.Ask(tool, request, &done)
		if text := done.Text(filepath.Base); !strings.Contains(text, "Nothing was changed") || strings.Contains(text, "Renamed") {
			t.Errorf("%s gave %s", tool, text)
		}
	}
	wantFiles(t, s.Root, nil, nil)
}

func TestAReadOnlyNoteIsRefusedBeforehand(t *testing.T) {
	for path, want := range map[string]string{"Home.md": "Home.md is read-only", "Journal/Diary.md": "a private note is read-only"} {
		t.Run(path, func(t *testing.T) {
			s := start(t)
			agent := s.Agent(t)
			for _, mode := range []os.FileMode{0o444, 0o644} {
				if err := os.Chmod(filepath.Join(s.Root, path), mode); err != nil {
					t.Fatal(err)
				}
				for _, dryRun := range []bool{true, false} {
					wantFiles(t, s.Root, nil, nil)
					_, err := agent.Call("moveNote", move.Request{From: "a/Old.md", To: "x/y/New.md", DryRun: dryRun})
					if (err != nil) != (mode == 0o444) || err != nil && !strings.Contains(err.Error(), want) {
						t.Errorf("mode %v, dry run %v: got %v", mode, dryRun, err)
					}
				}
			}
			wantFiles(t, s.Root, []string{"a/Old.md"}, afterMove)
		})
	}
}
