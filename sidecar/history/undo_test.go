package history

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	claudeplugin "vaultlink/assets/claude-plugin"
	"vaultlink/sidecar/rewrite"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

func TestUndoRestoresEveryByteAfterARestartAndCanBeUndone(t *testing.T) {
	before := files{
		"Edit.md": "\ufeffa\r\n\xff", "Gone.md": "gone\r\n", "Empty.md": "", "Cafe\u0301.md": "NFD", "case.md": "c",
		"Board.canvas": `{"nodes":[]}`, "Dir/Sub/In.md": "in", "Dir/x.png": "image",
	}
	r := newRig(t, before)
	r.prompt("s", "go").bash(func() {
		r.write("Edit.md", "b")
		r.write("Board.canvas", "{}")
		r.write("New.md", "new")
		r.rm("Gone.md")
		r.rm("Empty.md")
		r.rm("Café.md")
		r.mv("case.md", "aside.md") // in one step, some systems ignore it
		r.mv("aside.md", "Case.md")
		r.mv("Dir", "Folder")
	})
	after := sidecartest.Files(t, r.root)
	r.restart()
	if out, err := r.Undo(t.Context(), UndoRequest{DryRun: true}); err != nil || len(out.Undone) != 9 {
		t.Fatalf("got %+v, %v", out, err)
	}
	r.wantFiles(after)
	r.wantLeft(r.undo(0), nil)
	r.wantFiles(before)
	if _, err := os.Stat(r.vault.Abs("Folder")); err == nil {
		t.Error("the renamed folder is still there")
	}
	if again := r.undo(1); len(again.Undone)+len(again.Left)+again.Recorded > 0 {
		t.Errorf("a second undo of the turn gave %+v", again)
	}
	r.undo(0)
	r.wantFiles(after)
}

func TestRandomTurnsAreUndoneAndRedone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	name := func() string { return fmt.Sprintf("%s%d.md", []string{"", "d/"}[random.IntN(2)], random.IntN(3)) }
	r := newRig(t, files{"0.md": "zero", "1.md": "one", "d/2.md": "two"})
	for turn := range 60 {
		before, a := sidecartest.Files(t, r.root), r.prompt("s", fmt.Sprint(turn))
		for range 1 + random.IntN(5) {
			a.bash(func() {
				for range 1 + random.IntN(3) {
					existing := slices.Sorted(maps.Keys(sidecartest.Files(t, r.root)))
					switch action := random.IntN(5); {
					case action < 2 || len(existing) == 0:
						r.write(name(), strings.Repeat("x\n", random.IntN(6)))
					case action == 2:
						r.rm(existing[random.IntN(len(existing))])
					default:
						r.mv(existing[random.IntN(len(existing))], name())
					}
				}
			})
		}
		after := sidecartest.Files(t, r.root)
		if maps.Equal(before, after) {
			continue
		}
		for _, want := range []files{before, after} {
			r.wantLeft(r.undo(0), nil)
			r.wantFiles(want)
		}
	}
}

func TestRandomInterruptedTurnsAreUndoneByName(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	r := newRig(t, files{"0.md": "zero"})
	for turn := range 60 {
		before, a := sidecartest.Files(t, r.root), r.prompt("s", fmt.Sprint(turn))
		for range 6 {
			call, name := a.begin("Bash", ""), fmt.Sprint(random.IntN(2), ".md")
			if r.rm(name); random.IntN(2) == 0 {
				r.write(name, fmt.Sprint(random.IntN(3)))
			}
			if random.IntN(2) == 0 {
				call.send("PostToolUse")
			}
			call.send("PostToolBatch")
		}
		turns, err := r.Changes(t.Context(), ListRequest{})
		if r.must(err); len(turns) > 0 && turns[0].Label == fmt.Sprint(turn) {
			var paths []string
			for _, change := range turns[0].Files {
				paths = append(paths, change.Path)
			}
			r.wantLeft(r.undo(0, paths...), nil)
		}
		r.wantFiles(before)
	}
}

func TestUndoKeepsLaterEditsOrLeavesTheNote(t *testing.T) {
	r := newRig(t, files{"Clean.md": "a\nb\nc\n", "Clash.md": "a\n", "Gone.md": "g", "From.md": "f\n", "Taken.md": "t", "Lost.md": "l"})
	a := r.prompt("s", "go")
	a.edit("Clean.md", "A\nb\nc\n")
	r.write("Clean.md", "A\nuser\nb\nc\n")
	a.bash(func() {
		r.write("Clean.md", "A\nuser\nb\nC\n")
		r.write("Clash.md", "agent\n")
		r.write("New.md", "n")
		r.write("Lost.md", "L")
		r.rm("Gone.md")
		r.mv("From.md", "To.md")
		r.mv("Taken.md", "Away.md")
	})
	users := files{"Clash.md": "agent and user\n", "New.md": "user", "Gone.md": "user", "To.md": "f\nuser\n", "Taken.md": "user"}
	for path, text := range users {
		r.write(path, text)
	}
	r.rm("Lost.md")
	r.wantLeft(r.undo(0), files{
		"Clash.md": "edited since", "New.md": "edited since", "Gone.md": "another note", "Away.md": "another file is now at Taken.md", "Lost.md": "moved or deleted",
	})
	delete(users, "To.md")
	maps.Copy(users, files{"Clean.md": "a\nuser\nb\nc\n", "From.md": "f\nuser\n", "Away.md": "t"})
	r.wantFiles(users)
}

func TestUndoOfOneNoteAndItsDiff(t *testing.T) {
	r := newRig(t, files{"A.md": "a", "B.md": "b"})
	r.prompt("s", "go").bash(func() { r.write("A.md", "A"); r.mv("B.md", "C.md") })
	if diff, err := r.Diff(t.Context(), DiffRequest{Turn: 1, Path: "A.md"}); err != nil || diff != (Diff{"a", "A"}) {
		t.Errorf("got %+v, %v", diff, err)
	}
	for _, bad := range []UndoRequest{{Turn: 9}, {Paths: []string{"Z.md"}}, {Paths: []string{"../A.md"}}} {
		if _, err := r.Undo(t.Context(), bad); err == nil {
			t.Errorf("%+v was taken", bad)
		}
	}
	r.undo(1, "B.md")
	r.wantFiles(files{"A.md": "A", "B.md": "b"})
}

func TestUndoSaysWhatItCannotRestore(t *testing.T) {
	r := newRig(t, files{"gone.png": "1", "edited.png": "22"})
	r.prompt("s", "go").bash(func() { r.rm("gone.png"); r.write("edited.png", "333"); r.write("new.pdf", "4444") })
	r.wantLeft(r.undo(0), files{"gone.png": "cannot be restored", "edited.png": "cannot be restored", "new.pdf": "not removed"})
	r.wantFiles(files{"edited.png": "333", "new.pdf": "4444"})
}

func TestAFileThatCannotBeWrittenCostsOnlyItself(t *testing.T) {
	r := newRig(t, files{"Locked.md": "a", "D/In.md": "in", "K.md": "k"})
	r.prompt("s", "go").bash(func() {
		r.write("Locked.md", "b")
		r.must(os.Chmod(r.vault.Abs("Locked.md"), 0o444))
		r.rm("D")
		r.write("D", "x")
		r.rm("K.md")
	})
	r.wantLeft(r.undo(0), files{"Locked.md": "read-only", "D/In.md": "another file is now at D", "D": "not removed"})
	r.must(os.Chmod(r.vault.Abs("Locked.md"), 0o644))
	r.undo(1, "Locked.md")
	r.wantFiles(files{"Locked.md": "a", "D": "x", "K.md": "k"})
}

func TestUndoNeverLosesUnsavedText(t *testing.T) {
	r := newRig(t, files{"A.md": "a\nb\n"})
	r.prompt("s", "go").bash(func() { r.write("A.md", "A\nb\n"); r.write("New.md", "n") })
	r.typeText("A.md", "A\nb\ntyped\n")
	r.typeText("New.md", "n typed")
	dry, err := r.Undo(t.Context(), UndoRequest{DryRun: true})
	r.must(err)
	r.wantLeft(dry, files{"New.md": "edited since"})

	save := r.config.Save
	r.config.Save = func(context.Context, string) (bool, error) { return false, errors.New("no answer") }
	r.wantLeft(r.undo(0), files{"A.md": "unsaved", "New.md": "unsaved"})
	r.wantFiles(files{"A.md": "A\nb\n", "New.md": "n"})
	r.config.Save = save
	r.wantLeft(r.undo(0), files{"New.md": "edited since"})
	r.wantFiles(files{"A.md": "a\nb\ntyped\n", "New.md": "n typed"})
}

func TestMovesAndUndosAreTurnsOfTheirOwnButAToolsMoveIsItsAgents(t *testing.T) {
	r := newRig(t, files{"d/A.md": "a", "B.md": "b"})
	a := r.prompt("s", "go")
	a.bash(func() {
		r.must(r.Move(t.Context(), "d to e", true, []rewrite.Step{rewrite.Rename("d", "e")}))
		r.undo(0)
	})
	call := a.begin(claudeplugin.ToolPrefix+"moveNote", "")
	r.write("Synced.md", "while it waits for permission")
	r.must(r.Move(t.Context(), "the user's", false, []rewrite.Step{rewrite.Rename("d/A.md", "A.md")}))
	r.must(r.Move(t.Context(), "B to C", true, []rewrite.Step{rewrite.Rename("B.md", "C.md")}))
	call.finish()
	call = a.begin(claudeplugin.ToolPrefix+"searchNotes", "")
	r.rm("Synced.md")
	call.finish()
	r.wantTurns("go: moved C.md", "the user's: moved A.md", "undo of turn 1: moved d/A.md", "d to e: moved e/A.md")
}

func TestAnAgentIsToldOfNoPrivateNote(t *testing.T) {
	const marked = "---\nprivate: true\n---\n"
	r := newRig(t, files{"Secret1.md": marked, "Later/Secret2.md": "2", "Secret3.md": "3", "Open.md": "o"})
	r.prompt("s", "tidy Secret1").bash(func() {
		r.rm("Secret1.md")
		r.rm("Later")
		r.write("Secret3.md", marked+"3")
		r.write("Open.md", "O")
	})
	r.vault.Configure(settings.Vault{Private: []string{"Later/**"}})
	turns, err := r.Changes(t.Context(), ListRequest{ForAgent: true})
	r.must(err)
	if _, err := r.Undo(t.Context(), UndoRequest{ForAgent: true, Paths: []string{"Secret1.md"}}); err == nil || err.Error() != errNotInTurn(1, "Secret1.md").Error() {
		t.Errorf("naming a private note gave %v", err)
	}
	out, err := r.Undo(t.Context(), UndoRequest{ForAgent: true})
	r.must(err)
	said, _ := json.Marshal([]any{turns, out})
	if strings.Contains(string(said), "Secret") || turns[0].Private != 3 || out.Private != 2 || out.PrivateLeft != 1 {
		t.Errorf("said %s", said)
	}
	r.wantFiles(files{"Secret1.md": marked, "Later/Secret2.md": "2", "Secret3.md": marked + "3", "Open.md": "o"})

	r.vault.Configure(settings.Vault{Paused: true})
	if _, err := r.Changes(t.Context(), ListRequest{ForAgent: true}); err == nil {
		t.Error("an agent was answered while sharing is paused")
	}
}

func TestARenamedFolderGoesBackWithWhatIsHiddenInIt(t *testing.T) {
	r := newRig(t, files{"f/A.md": "a", "f/s/B.md": "b", "f/s/C.md": "c", "f/.keep/x": "x"})
	r.prompt("s", "one").bash(func() {
		r.mv("f", "g/h")
		r.write("g/h/A.md", "edited")
		r.rm("g/h/s/C.md")
		r.write("g/h/D.md", "made")
	})
	wantAt := func(there, gone string) {
		t.Helper()
		_, err := os.Stat(r.vault.Abs(there))
		if _, goneErr := os.Stat(r.vault.Abs(gone)); err != nil || goneErr == nil {
			t.Fatalf("%s: %v; %s: %v", there, err, gone, goneErr)
		}
	}
	r.undo(0)
	wantAt("f/.keep/x", "g/h")
	if got := sidecartest.Files(t, r.root); got["f/A.md"]+got["f/s/B.md"]+got["f/s/C.md"] != "abc" {
		t.Errorf("got %q", got)
	}
	r.undo(0)
	wantAt("g/h/.keep/x", "f")
}
