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

// An act is one thing that a command does to the vault.
type act func(*testing.T, *live.Sidecar)

func plainMv(from, to string) act {
	return func(t *testing.T, s *live.Sidecar) {
		if err := os.Rename(filepath.Join(s.Root, from), filepath.Join(s.Root, to)); err != nil {
			t.Fatal(err)
		}
	}
}

func moveNote(from, to string) act {
	return func(t *testing.T, s *live.Sidecar) {
		s.Do(t, "move", move.Request{From: from, To: to, ForAgent: true}, nil)
	}
}

func writeNote(path, text string) act {
	return func(t *testing.T, s *live.Sidecar) { sidecartest.Write(t, s.Root, path, text) }
}

// reportOf runs the acts as one shell command, and gives what the model is then told.
func reportOf(t *testing.T, s *live.Sidecar, acts ...act) string {
	commandHook(t, s, "PreToolUse")
	for _, run := range acts {
		run(t, s)
	}
	commandHook(t, s, "PostToolUse")
	return commandHook(t, s, "PostToolBatch")
}

func TestAMoveHidesNoCapture(t *testing.T) {
	const private = "---\nprivate: true\n---\n"
	for name, c := range map[string]struct {
		index, meant string // the texts of a/Index.md and b/Note.md
		moves        [][2]string
		then         act // the rest of the command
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
			then: writeNote("a/Index.md", "[[b/Note]]")},
		"and then of the new note by mv": {index: "[[Note]]", moves: [][2]string{{"a/Note", "a/Other"}}, then: plainMv("a/Other.md", "a/Third.md"),
			want: []string{"broke 1 link ", "Links to b/Note.md now lead to no file"}},
		"and then of the linking note by mv": {index: "[[Note]]", moves: [][2]string{{"a/Note", "a/Other"}}, then: plainMv("a/Index.md", "a/Home.md"),
			want: []string{"broke 1 link ", "a/Home.md:1 [[Other]]"}},
		"in a private note": {index: private + "[[Note]]", moves: [][2]string{{"a/Note", "a/Other"}},
			want: []string{"1 link in or to private notes"}, absent: []string{"Index"}},
		"from a private note": {index: "[[Note]]", meant: private, moves: [][2]string{{"a/Note", "a/Other"}},
			want: []string{"1 link in or to private notes"}, absent: []string{"b/Note"}},
	} {
		t.Run(name, func(t *testing.T) {
			sidecartest.Home(t)
			s := live.Start(t, sidecartest.Vault(t, map[string]string{"a/Index.md": c.index, "b/Note.md": c.meant, "Aside.md": "aside"}))
			acts := []act{writeNote("a/Note.md", "new")}
			for _, m := range c.moves {
				acts = append(acts, moveNote(m[0], m[1]))
			}
			if c.then != nil {
				acts = append(acts, c.then)
			}
			wantText(t, reportOf(t, s, acts...), c.want, c.absent...)
			wantText(t, commandHook(t, s, "PostToolBatch"), nil, "broke")
		})
	}
}

func TestAMendIsNotTakenForACapture(t *testing.T) {
	sidecartest.Home(t)
	s := live.Start(t, sidecartest.Vault(t, map[string]string{"a/Index.md": "[[Plan]]", "a/Plan.md": "a", "b/Plan.md": "b"}))
	report := reportOf(t, s, plainMv("a/Plan.md", "a/Roadmap.md"), writeNote("a/Roadmap.md", "edited"), moveNote("a/Plan.md", "a/Roadmap.md"))
	wantText(t, sidecartest.Files(t, s.Root)["a/Index.md"], []string{"[[Roadmap]]"})
	wantText(t, report, nil, "broke")
}

func TestAMendOrAnUndoHidesNoBreakAndInventsNone(t *testing.T) {
	undo := func(t *testing.T, s *live.Sidecar) {
		s.Do(t, "undo", history.UndoRequest{Turn: 1, ForAgent: true}, nil)
	}
	for name, c := range map[string]struct {
		earlier, batch []act
		want           string // "" for no report
	}{
		"mv, a new heading, a mend": {want: "F/I.md:1 [[F/B#H]]",
			batch: []act{plainMv("F/A.md", "F/B.md"), writeNote("F/B.md", "# K\n"), moveNote("F/A.md", "F/B.md")}},
		"mv, a mend, a new heading": {want: "F/I.md:1 [[F/B#H]]",
			batch: []act{plainMv("F/A.md", "F/B.md"), moveNote("F/A.md", "F/B.md"), writeNote("F/B.md", "# K\n")}},
		"mv and a mend": {batch: []act{plainMv("F/A.md", "F/B.md"), moveNote("F/A.md", "F/B.md")}},
		"both notes edited, a move": {want: "F/I.md:2 [[F/B#H]]",
			batch: []act{writeNote("F/A.md", "# K\n"), writeNote("F/I.md", "new\n[[F/A#H]] [[C]]"), moveNote("F/A.md", "F/B.md")}},
		"a new heading, a folder's undo": {want: "F/I.md:1 [[F/A#H]]",
			earlier: []act{moveNote("F", "G")}, batch: []act{writeNote("G/A.md", "# K\n"), undo}},
		"an edit, an undo beside a namesake": {
			earlier: []act{moveNote("F/C.md", "F/D.md")}, batch: []act{writeNote("F/D.md", "c\nmore\n"), undo}},
		"an edit, an undo that a later link outlasts": {want: "Later.md:1 [[B]]",
			earlier: []act{moveNote("F/A.md", "F/B.md"), writeNote("Later.md", "[[B]]")}, batch: []act{writeNote("F/B.md", "# H\nmore\n"), undo}},
	} {
		t.Run(name, func(t *testing.T) {
			sidecartest.Home(t)
			s := live.Start(t, sidecartest.Vault(t, map[string]string{"F/I.md": "[[F/A#H]] [[C]]", "F/A.md": "# H\n", "F/C.md": "c\n", "o/C.md": "other"}))
			for _, run := range c.earlier {
				run(t, s)
			}
			if report := reportOf(t, s, c.batch...); c.want == "" {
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
