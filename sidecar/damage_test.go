package sidecar_test

import (
	"testing"

	"vaultlink/sidecar/history"
	"vaultlink/sidecar/hooks"
	"vaultlink/sidecar/move"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

func TestAMoveHidesNoCapture(t *testing.T) {
	const private = "---\nprivate: true\n---\n"
	for name, c := range map[string]struct {
		index, meant string // the texts of a/Index.md and b/Note.md
		moves        [][2]string
		mend         string // the index as the command leaves it
		want         []string
		absent       []string
	}{
		"of the new note": {index: "[[b/Note]]\n[[Note]]", moves: [][2]string{{"a/Note", "a/Other"}},
			want: []string{"broke 1 link ", "Links to b/Note.md now lead to a/Other.md", "a/Index.md:2 [[Other]]"}},
		"of the note that was meant": {index: "[[Note]]", moves: [][2]string{{"b/Note", "b/Else"}},
			want: []string{"broke 1 link ", "Links to b/Else.md now lead to a/Note.md"}},
		"of the linking note": {index: "[[Note]]", moves: [][2]string{{"a/Index", "b/Index"}},
			want: []string{"broke 1 link ", "b/Index.md:1 [[a/Note]]"}},
		"of another note": {index: "[[Note]]", moves: [][2]string{{"Aside", "Apart"}}, want: []string{"broke 1 link "}},
		"twice": {index: "[[Note]]", moves: [][2]string{{"a/Note", "a/Other"}, {"a", "c"}},
			want: []string{"broke 1 link ", "now lead to c/Other.md", "c/Index.md:1 [[Other]]"}},
		"and then mended": {index: "[[Note]]", moves: [][2]string{{"a/Note", "a/Other"}}, mend: "[[b/Note]]", absent: []string{"broke"}},
		"in a private note": {index: private + "[[Note]]", moves: [][2]string{{"a/Note", "a/Other"}},
			want: []string{"1 link in or to private notes"}, absent: []string{"Index"}},
		"from a private note": {index: "[[Note]]", meant: private, moves: [][2]string{{"a/Note", "a/Other"}},
			want: []string{"1 link in or to private notes"}, absent: []string{"b/Note"}},
	} {
		t.Run(name, func(t *testing.T) {
			sidecartest.Home(t)
			s := live.Start(t, sidecartest.Vault(t, map[string]string{"a/Index.md": c.index, "b/Note.md": c.meant, "Aside.md": "aside"}))
			hook := func(name string) string {
				var answer hooks.Answer
				s.Do(t, hooks.OpEvent, hooks.Event{Event: history.Event{Name: name, Session: "s", Tool: "Bash", ToolUseID: "1"}}, &answer)
				return answer.Context
			}
			hook("PreToolUse")
			sidecartest.Write(t, s.Root, "a/Note.md", "new")
			for _, m := range c.moves {
				s.Do(t, "move", move.Request{From: m[0], To: m[1], ForAgent: true}, nil)
			}
			if c.mend != "" {
				sidecartest.Write(t, s.Root, "a/Index.md", c.mend)
			}
			hook("PostToolUse")
			wantText(t, hook("PostToolBatch"), c.want, c.absent...)
			wantText(t, hook("PostToolBatch"), nil, "broke")
		})
	}
}
