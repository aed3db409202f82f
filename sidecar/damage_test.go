package sidecar_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"vaultlink/sidecar/history"
	"vaultlink/sidecar/hooks"
	"vaultlink/sidecar/move"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

// commandHook sends an event of one shell command, and gives what the model is told.
func commandHook(t *testing.T, s *live.Sidecar, name string) string {
	t.Helper()
	var answer hooks.Answer
	s.Do(t, hooks.OpEvent, hooks.Event{Event: history.Event{Name: name, Session: "s", Tool: "Bash", ToolUseID: "1"}}, &answer)
	return answer.Context
}

func mv(from, to string) func(*testing.T, string) {
	return func(t *testing.T, root string) {
		if err := os.Rename(filepath.Join(root, from), filepath.Join(root, to)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAMoveHidesNoCapture(t *testing.T) {
	const private = "---\nprivate: true\n---\n"
	for name, c := range map[string]struct {
		index, meant string // the texts of a/Index.md and b/Note.md
		moves        [][2]string
		then         func(t *testing.T, root string) // the rest of the command
		want         []string
		absent       []string
	}{
		"of the new note": {index: "[[b/Note]]\n[[Note]]", moves: [][2]string{{"a/Note", "a/Other"}},
			want: []string{"broke 1 link ", "Links to b/Note.md now lead to a/Other.md", "a/Index.md:2 [[Other]]"}},
		"of the note that was meant": {index: "[[Note]]", moves: [][2]string{{"b/Note", "b/Else"}},
			want: []string{"broke 1 link ", "Links to b/Else.md now lead to a/Note.md"}},
		"of the linking note": {index: "[[Note]]", moves: [][2]string{{"a/Index", "b/Index"}},
			want: []string{"broke 1 link ", "b/Index.md:1 [[a/Note]]"}},
		"beside a right link": {index: "[[Note]]\n[[Note.md]]\n[[a/Note]]", moves: [][2]string{{"a/Index", "b/Index"}},
			want: []string{"broke 2 links", "b/Index.md:1 [[a/Note]]"}, absent: []string{"Index.md:3"}},
		"of another note": {index: "[[Note]]", moves: [][2]string{{"Aside", "Apart"}}, want: []string{"broke 1 link "}},
		"twice": {index: "[[Note]]", moves: [][2]string{{"a/Note", "a/Other"}, {"a", "c"}},
			want: []string{"broke 1 link ", "now lead to c/Other.md", "c/Index.md:1 [[Other]]"}},
		"and then mended": {index: "[[Note]]", moves: [][2]string{{"a/Note", "a/Other"}}, absent: []string{"broke"},
			then: func(t *testing.T, root string) { sidecartest.Write(t, root, "a/Index.md", "[[b/Note]]") }},
		"and then of the new note by mv": {index: "[[Note]]", moves: [][2]string{{"a/Note", "a/Other"}}, then: mv("a/Other.md", "a/Third.md"),
			want: []string{"broke 1 link ", "Links to b/Note.md now lead to no file"}},
		"and then of the linking note by mv": {index: "[[Note]]", moves: [][2]string{{"a/Note", "a/Other"}}, then: mv("a/Index.md", "a/Home.md"),
			want: []string{"broke 1 link ", "a/Home.md:1 [[Other]]"}},
		"in a private note": {index: private + "[[Note]]", moves: [][2]string{{"a/Note", "a/Other"}},
			want: []string{"1 link in or to private notes"}, absent: []string{"Index"}},
		"from a private note": {index: "[[Note]]", meant: private, moves: [][2]string{{"a/Note", "a/Other"}},
			want: []string{"1 link in or to private notes"}, absent: []string{"b/Note"}},
	} {
		t.Run(name, func(t *testing.T) {
			sidecartest.Home(t)
			s := live.Start(t, sidecartest.Vault(t, map[string]string{"a/Index.md": c.index, "b/Note.md": c.meant, "Aside.md": "aside"}))
			commandHook(t, s, "PreToolUse")
			sidecartest.Write(t, s.Root, "a/Note.md", "new")
			for _, m := range c.moves {
				s.Do(t, "move", move.Request{From: m[0], To: m[1], ForAgent: true}, nil)
			}
			if c.then != nil {
				c.then(t, s.Root)
			}
			commandHook(t, s, "PostToolUse")
			wantText(t, commandHook(t, s, "PostToolBatch"), c.want, c.absent...)
			wantText(t, commandHook(t, s, "PostToolBatch"), nil, "broke")
		})
	}
}

func TestAMendIsNotTakenForACapture(t *testing.T) {
	sidecartest.Home(t)
	s := live.Start(t, sidecartest.Vault(t, map[string]string{"a/Index.md": "[[Plan]]", "a/Plan.md": "a", "b/Plan.md": "b"}))
	commandHook(t, s, "PreToolUse")
	mv("a/Plan.md", "a/Roadmap.md")(t, s.Root)
	sidecartest.Write(t, s.Root, "a/Roadmap.md", "edited")
	s.Do(t, "move", move.Request{From: "a/Plan.md", To: "a/Roadmap.md", ForAgent: true}, nil)
	commandHook(t, s, "PostToolUse")
	wantText(t, sidecartest.Files(t, s.Root)["a/Index.md"], []string{"[[Roadmap]]"})
	wantText(t, commandHook(t, s, "PostToolBatch"), nil, "broke")
}

func TestAMendOrAnUndoHidesNoBreakAndInventsNone(t *testing.T) {
	type command func(*testing.T, *live.Sidecar)
	moveNote := func(from, to string) command {
		return func(t *testing.T, s *live.Sidecar) {
			s.Do(t, "move", move.Request{From: from, To: to, ForAgent: true}, nil)
		}
	}
	plainMv := func(from, to string) command { return func(t *testing.T, s *live.Sidecar) { mv(from, to)(t, s.Root) } }
	write := func(path, text string) command {
		return func(t *testing.T, s *live.Sidecar) { sidecartest.Write(t, s.Root, path, text) }
	}
	undo := func(t *testing.T, s *live.Sidecar) {
		s.Do(t, "undo", history.UndoRequest{Turn: 1, ForAgent: true}, nil)
	}
	for name, c := range map[string]struct {
		earlier, batch []command
		want           string // "" for no report
	}{
		"mv, a new heading, a mend": {want: "F/I.md:1 [[F/B#H]]",
			batch: []command{plainMv("F/A.md", "F/B.md"), write("F/B.md", "# K\n"), moveNote("F/A.md", "F/B.md")}},
		"mv, a mend, a new heading": {want: "F/I.md:1 [[F/B#H]]",
			batch: []command{plainMv("F/A.md", "F/B.md"), moveNote("F/A.md", "F/B.md"), write("F/B.md", "# K\n")}},
		"mv and a mend": {batch: []command{plainMv("F/A.md", "F/B.md"), moveNote("F/A.md", "F/B.md")}},
		"both notes edited, a move": {want: "F/I.md:2 [[F/B#H]]",
			batch: []command{write("F/A.md", "# K\n"), write("F/I.md", "new\n[[F/A#H]] [[C]]"), moveNote("F/A.md", "F/B.md")}},
		"a new heading, a folder's undo": {want: "F/I.md:1 [[F/A#H]]",
			earlier: []command{moveNote("F", "G")}, batch: []command{write("G/A.md", "# K\n"), undo}},
		"an edit, an undo beside a namesake": {
			earlier: []command{moveNote("F/C.md", "F/D.md")}, batch: []command{write("F/D.md", "c\nmore\n"), undo}},
		"an edit, an undo that a later link outlasts": {want: "Later.md:1 [[B]]",
			earlier: []command{moveNote("F/A.md", "F/B.md"), write("Later.md", "[[B]]")}, batch: []command{write("F/B.md", "# H\nmore\n"), undo}},
	} {
		t.Run(name, func(t *testing.T) {
			sidecartest.Home(t)
			s := live.Start(t, sidecartest.Vault(t, map[string]string{"F/I.md": "[[F/A#H]] [[C]]", "F/A.md": "# H\n", "F/C.md": "c\n", "o/C.md": "other"}))
			for _, run := range c.earlier {
				run(t, s)
			}
			commandHook(t, s, "PreToolUse")
			for _, run := range c.batch {
				run(t, s)
			}
			commandHook(t, s, "PostToolUse")
			if report := commandHook(t, s, "PostToolBatch"); c.want == "" {
				wantText(t, report, nil, "broke")
			} else {
				wantText(t, report, []string{"broke 1 link ", c.want})
			}
		})
	}
}

// reportOfRandomCommand makes two notes among namesakes, and then some moves.
func reportOfRandomCommand(t *testing.T, seed uint64, moves int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	folder := func() string { return pick("", "a/", "b/", "a/c/") }
	notes := map[string]string{}
	for i := range 6 {
		names := []string{"P", "Q", "R"}
		own, others := names[i%3], slices.Delete(slices.Clone(names), i%3, i%3+1) // a link to its own note is not reported
		notes[folder()+own+".md"] = fmt.Sprintf("%d [[%s]] [[%s]] [[%s]]", i, pick(others...), pick(others...), folder()+pick(others...))
	}
	sidecartest.Home(t)
	s := live.Start(t, sidecartest.Vault(t, notes))
	defer s.Stop()
	commandHook(t, s, "PreToolUse")
	for i := range 2 {
		sidecartest.Write(t, s.Root, folder()+pick("P.md", "Q.md", "R.md"), fmt.Sprint("new ", i))
	}
	for i := range moves {
		from := pick(slices.Sorted(maps.Keys(sidecartest.Files(t, s.Root)))...)
		s.Do(t, "move", move.Request{From: from, To: fmt.Sprint(folder(), "Moved", i), ForAgent: true}, nil)
	}
	commandHook(t, s, "PostToolUse")
	return commandHook(t, s, "PostToolBatch")
}

func TestRandomMovesChangeNoReportsCount(t *testing.T) {
	count, broke := regexp.MustCompile(`broke \d+`).FindString, 0
	for seed := range uint64(20) {
		without, with := reportOfRandomCommand(t, seed, 0), reportOfRandomCommand(t, seed, 3)
		if count(without) != count(with) {
			t.Errorf("seed %d: without moves:\n%s\nwith them:\n%s", seed, without, with)
		}
		if without != "" {
			broke++
		}
	}
	if broke < 5 {
		t.Errorf("only %d commands broke a link", broke)
	}
}
