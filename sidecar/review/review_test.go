package review_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vaultlink/sidecar/editor/editortest"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

type object = map[string]any

// A bench is a real sidecar between a scripted agent and a scripted plugin.
type bench struct {
	*live.Sidecar
	t      *testing.T
	agent  *live.Agent
	plugin *editortest.Plugin
}

func newBench(t *testing.T, files map[string]string) *bench {
	sidecartest.Home(t)
	s := live.Start(t, sidecartest.Vault(t, files))
	return &bench{s, t, s.Agent(t), editortest.Connect(t, s.Client.Status.Port, s.Client.Token)}
}

// A tab is a review that the plugin has been asked to show.
type tab struct {
	ID, Path, Original, Proposed, Layout, Obstacle string
	IsNew                                          bool

	b       *bench
	request int64
	replied chan struct{}
	blocks  []string
	err     error
}

func diffOf(path, contents string) object {
	return object{"old_file_path": path, "new_file_path": path, "new_file_contents": contents, "tab_name": "tab"}
}

func (b *bench) propose(agent *live.Agent, path, contents string) *tab {
	b.t.Helper()
	r := &tab{b: b, replied: make(chan struct{})}
	go func() {
		defer close(r.replied)
		r.blocks, r.err = agent.Call("openDiff", diffOf(filepath.Join(b.Root, path), contents))
	}()
	r.request = b.plugin.Next("review", r)
	return r
}

func (r *tab) accept(text string) error {
	return r.b.plugin.Request("review-accept", object{"id": r.ID, "text": text}, nil)
}

func (r *tab) mustAccept(text string) {
	r.b.t.Helper()
	if err := r.accept(text); err != nil {
		r.b.t.Fatal(err)
	}
}

// wantReply with no blocks wants an error.
func (r *tab) wantReply(blocks ...string) {
	r.b.t.Helper()
	<-r.replied
	if !slices.Equal(r.blocks, blocks) || (r.err != nil) != (blocks == nil) {
		r.b.t.Errorf("the reply is %q, %v; want %q", r.blocks, r.err, blocks)
	}
}

func (r *tab) wantClosed() {
	r.b.t.Helper()
	var cancelled int64
	if r.b.plugin.Next("cancel", &cancelled); cancelled != r.request {
		r.b.t.Errorf("request %d was cancelled, want %d", cancelled, r.request)
	}
}

func (r *tab) wantObstacle(part string) {
	r.b.t.Helper()
	var told struct{ ID, Obstacle string }
	r.b.plugin.Next("review-obstacle", &told)
	if told.ID != r.ID || !strings.Contains(told.Obstacle, part) || (told.Obstacle == "") != (part == "") {
		r.b.t.Errorf("the tab was told %+v, want %q", told, part)
	}
}

func (b *bench) wantAnswer(agent *live.Agent, tool string, arguments any, want string) {
	b.t.Helper()
	if blocks, err := agent.Call(tool, arguments); !slices.Equal(blocks, []string{want}) {
		b.t.Errorf("%s gave %q, %v; want %s", tool, blocks, err, want)
	}
}

func TestAcceptingGivesTheTabsTextInTheProposalsForm(t *testing.T) {
	saved := func(text string) []string { return []string{"FILE_SAVED", text} }
	for name, c := range map[string]struct {
		disk, proposed, accepted string
		reply                    []string
	}{
		"as proposed":           {"a\nb\n", "a\nB\n", "a\nB\n", saved("a\nB\n")},
		"edited":                {"a\nb\n", "a\nB\n", "a\t$& \nB", saved("a\t$& \nB")},
		"each change rejected":  {"a\nb\n", "a\nB\n", "a\nb\n", []string{"DIFF_REJECTED"}},
		"CRLF note":             {"a\r\nb\r\n", "a\nB\n", "a\nB!\n", saved("a\nB!\n")},
		"CRLF note, all undone": {"a\r\nb\r\n", "a\nB\n", "a\nb\n", []string{"DIFF_REJECTED"}},
		"CRLF proposal":         {"a\r\nb\r\n", "a\r\nB\r\n", "a\nB!\n", saved("a\r\nB!\r\n")},
		"CRLF pasted":           {"a\nb\n", "a\nB\n", "a\r\nC\r\n", saved("a\nC\n")},
		"mixed proposal":        {"a\nb\n", "a\r\nB\n", "a\nB\n", saved("a\r\nB\n")},
		"BOM":                   {"\ufeffa\nb\n", "\ufeffa\nB\n", "a\nB!\n", saved("\ufeffa\nB!\n")},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{"My Nöte.md": c.disk})
			r := b.propose(b.agent, "My Nöte.md", c.proposed)
			if r.Path != "My Nöte.md" || r.Original != "a\nb\n" || r.Proposed != "a\nB\n" || r.IsNew || r.Obstacle != "" || r.Layout != "unified" {
				t.Errorf("the tab got %+v", r)
			}
			r.mustAccept(c.accepted)
			r.wantReply(c.reply...)
			r.wantClosed()
			if now, _ := os.ReadFile(filepath.Join(b.Root, r.Path)); string(now) != c.disk {
				t.Errorf("the note was written: %q", now)
			}
		})
	}
}

func TestANewNoteInANewFolder(t *testing.T) {
	b := newBench(t, nil)
	b.Do(t, "set", object{"name": "diff-layout", "value": "split"}, nil)
	r := b.propose(b.agent, "new/..x.md", "hello")
	if !r.IsNew || r.Original != "" || r.Layout != "split" {
		t.Errorf("the tab got %+v", r)
	}
	r.mustAccept("hello")
	r.wantReply("FILE_SAVED", "hello")

	r = b.propose(b.agent, "new/..x.md", "hello")
	sidecartest.Write(t, b.Root, "new/..x.md", "")
	if r.accept("hello") == nil {
		t.Error("accepted over a note made since")
	}
}

func TestOnlyTheUsersVerdictIsARejection(t *testing.T) {
	for name, c := range map[string]struct {
		end   func(*bench, *tab)
		reply []string
	}{
		"rejected":         {func(b *bench, r *tab) { b.plugin.Answer(r.request, object{"rejected": true}) }, []string{"DIFF_REJECTED"}},
		"no verdict":       {func(b *bench, r *tab) { b.plugin.Answer(r.request, nil) }, nil},
		"failed to open":   {func(b *bench, r *tab) { b.plugin.Send(object{"id": r.request, "error": "no room"}) }, nil},
		"editor lost":      {func(b *bench, _ *tab) { b.plugin.Close() }, nil},
		"editor replaced":  {func(b *bench, _ *tab) { editortest.Connect(b.t, b.Client.Status.Port, b.Client.Token) }, nil},
		"sidecar stopping": {func(b *bench, _ *tab) { b.Stop() }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{"A.md": "a"})
			r := b.propose(b.agent, "A.md", "b")
			c.end(b, r)
			r.wantReply(c.reply...)
		})
	}
}

func TestTheTabClosesWhenTheReviewEndsElsewhere(t *testing.T) {
	for name, c := range map[string]struct {
		end   func(*bench)
		reply []string
	}{
		"close_tab": {func(b *bench) {
			for range 2 { // as the CLI does
				b.wantAnswer(b.agent, "close_tab", object{"tab_name": "tab"}, "TAB_CLOSED")
			}
		}, []string{"TAB_CLOSED"}},
		"closeAllDiffTabs": {func(b *bench) { b.wantAnswer(b.agent, "closeAllDiffTabs", nil, "CLOSED_1_DIFF_TABS") }, nil},
		"agent's exit":     {func(b *bench) { b.agent.Close() }, nil},
		"pause":            {func(b *bench) { b.Configure(b.t, func(v *settings.Vault) { v.Paused = true }) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{"A.md": "a"})
			r := b.propose(b.agent, "A.md", "b")
			c.end(b)
			r.wantReply(c.reply...)
			r.wantClosed()
			if r.accept("b") == nil {
				t.Error("it could still be accepted")
			}
		})
	}
}

func TestAnAgentClosesOnlyItsOwnReviews(t *testing.T) {
	b := newBench(t, map[string]string{"A.md": "a"})
	r, other := b.propose(b.agent, "A.md", "b"), b.Agent(t)
	b.wantAnswer(other, "closeAllDiffTabs", nil, "CLOSED_0_DIFF_TABS")
	b.wantAnswer(other, "close_tab", object{"tab_name": "tab"}, "TAB_CLOSED")
	b.wantAnswer(b.agent, "close_tab", object{"tab_name": "another tab"}, "TAB_CLOSED")
	other.Close()
	r.mustAccept("c")
	r.wantReply("FILE_SAVED", "c")
}

func TestUnsavedEditsStandInTheWayUntilUndone(t *testing.T) {
	b := newBench(t, map[string]string{"A.md": "a"})
	b.plugin.Notify("buffer", object{"path": "A.md", "text": "a, typed", "unsaved": true})
	r := b.propose(b.agent, "A.md", "b")
	if err := r.accept("b"); err == nil || err.Error() != r.Obstacle {
		t.Errorf("accepting gave %v, and the tab says %q", err, r.Obstacle)
	}
	b.plugin.Notify("buffer", object{"path": "A.md"})
	r.wantObstacle("")
	b.plugin.Notify("buffer", object{"path": "A.md", "text": "a, again", "unsaved": true})
	r.wantObstacle("edits of yours")
	b.plugin.Notify("buffer", object{"path": "A.md"})
	r.mustAccept("b")
	r.wantReply("FILE_SAVED", "b")
}

func TestAChangeOnDiskStandsInTheWay(t *testing.T) {
	b := newBench(t, map[string]string{"A.md": "a"})
	r, path := b.propose(b.agent, "A.md", "b"), filepath.Join(b.Root, "A.md")
	before, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	sidecartest.Write(t, b.Root, "A.md", "z")
	if err := os.Chtimes(path, before.ModTime(), before.ModTime()); err != nil {
		t.Fatal(err)
	}
	if r.accept("b") == nil {
		t.Error("accepted over a change that kept the size and time")
	}
	r.wantObstacle("has changed")
	sidecartest.Write(t, b.Root, "A.md", "a")
	r.mustAccept("b")
	r.wantReply("FILE_SAVED", "b")
}

func TestAnAcceptanceWithNoTextEmptiesNothing(t *testing.T) {
	b := newBench(t, map[string]string{"A.md": "a"})
	r := b.propose(b.agent, "A.md", "b")
	if b.plugin.Request("review-accept", object{"id": r.ID}, nil) == nil {
		t.Error("it was accepted")
	}
	r.mustAccept("b")
	r.wantReply("FILE_SAVED", "b")
}

func TestANoteMadePrivateDuringItsReviewIsNotSent(t *testing.T) {
	b := newBench(t, map[string]string{"A.md": "a secret"})
	r := b.propose(b.agent, "A.md", "b")
	b.Configure(t, func(v *settings.Vault) { v.Private = []string{"A.md"} })
	if r.accept("a secret, kept") == nil {
		t.Error("it was accepted")
	}
	r.wantReply()
}

func TestWhatCannotBeReviewedIsAnError(t *testing.T) {
	b := newBench(t, map[string]string{
		"A.md": "a", "Diary.md": "---\nprivate: true\n---\n", "Latin.md": "caf\xe9", "Big.md": strings.Repeat("x", 8<<20+1), "dir/B.md": "",
	})
	refused := func(want string, arguments object) {
		t.Helper()
		blocks, err := b.agent.Call("openDiff", arguments)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "Diary") {
			t.Errorf("got %q, %v; want an error with %q", blocks, err, want)
		}
	}
	refused("outside the vault", diffOf("../A.md", "b"))
	refused("outside the vault", diffOf(filepath.Join(b.Root+"2", "A.md"), "b"))
	refused("private", diffOf("Diary.md", "b"))
	refused("UTF-8", diffOf("Latin.md", "b"))
	refused("UTF-8", diffOf("dir", "b"))
	refused("8 MiB", diffOf("Big.md", "b"))
	refused("8 MiB", diffOf("A.md", strings.Repeat("x", 8<<20+1)))
	refused("new_file_contents", object{"old_file_path": "A.md"})
	refused("one file", object{"old_file_path": "Diary.md", "new_file_path": "A.md", "new_file_contents": ""})
	for range 16 {
		b.propose(b.agent, "A.md", "b")
	}
	refused("already open", diffOf("A.md", "b"))
	b.plugin.Close()
	sidecartest.Await(t, "the editor to go", func() bool { return !b.Status(t).Editor })
	refused("not open in Obsidian", diffOf("A.md", "b"))
}

func TestTheTabLearnsWhichLinksItsTextWouldBreak(t *testing.T) {
	b := newBench(t, map[string]string{"A.md": "# Plan\n", "B.md": "[[A#Plan]]"})
	r := b.propose(b.agent, "A.md", "# Scheme\n")
	damage := func(text string) string {
		var lines []string
		if err := b.plugin.Request("review-damage", object{"id": r.ID, "text": text}, &lines); err != nil {
			t.Fatal(err)
		}
		return strings.Join(lines, "\n")
	}
	if got := damage(r.Proposed); !strings.Contains(got, "B.md:1 [[A#Plan]]") {
		t.Errorf("the warning is %q", got)
	}
	if got := damage("# Plan\nmore\n"); got != "" {
		t.Errorf("a harmless text gave %q", got)
	}
}
