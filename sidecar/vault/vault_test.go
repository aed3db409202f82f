package vault

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"vaultlink/graph"
	"vaultlink/sidecar/privacy"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

const mark = "---\nprivate: true\n---\n"

// A fixture is an open vault in a scratch home.
type fixture struct {
	*Vault
	t       *testing.T
	root    string
	changes atomic.Int64
}

func inBothModes(t *testing.T, test func(t *testing.T, mode string)) {
	for _, mode := range []string{settings.WatchEvents, settings.WatchSweep} {
		t.Run(mode, func(t *testing.T) { test(t, mode) })
	}
}

func start(t *testing.T, mode string, files map[string]string) *fixture {
	sidecartest.Home(t)
	return open(t, Config{Root: sidecartest.Vault(t, files), Settings: settings.Vault{Watch: mode}, Live: true})
}

func open(t *testing.T, config Config) *fixture {
	f := &fixture{t: t, root: config.Root}
	config.OnChange = func() { f.changes.Add(1) }
	f.Vault = Open(config)
	t.Cleanup(f.Close)
	f.disk()
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) path(rel string) string { return filepath.Join(f.root, rel) }

func (f *fixture) write(rel, text string) { sidecartest.Write(f.t, f.root, rel, text) }

func (f *fixture) disk() *graph.View {
	f.t.Helper()
	view, err := f.Disk(f.t.Context(), Now)
	f.must(err)
	return view
}

// expectText checks what an agent gets for a note; "" stands for nothing.
func (f *fixture) expectText(rel, want string) {
	f.t.Helper()
	var got string
	f.must(f.Ask(f.t.Context(), Recent, func(view *graph.View) error {
		got = ""
		if file := view.Read(rel); file != nil {
			got = file.Note.Text
		}
		return nil
	}))
	if got != want {
		f.t.Fatalf("%s is %q, want %q", rel, got, want)
	}
}

func (f *fixture) expectPublic(want ...string) {
	f.t.Helper()
	var got []string
	for file := range f.disk().Files() {
		got = append(got, file.Path)
	}
	if !slices.Equal(got, want) {
		f.t.Fatalf("public files are %q, want %q", got, want)
	}
}

func (f *fixture) expectNotice(part string) {
	f.t.Helper()
	f.disk()
	if notices := strings.Join(f.Health().Notices, "\n"); !strings.Contains(notices, part) {
		f.t.Fatalf("no notice with %q in %q", part, notices)
	}
}

func TestWhichFilesCount(t *testing.T) {
	f := start(t, settings.WatchEvents, map[string]string{
		"..x.md": "", ".hidden.md": "", ".trash/a.md": "", "node_modules/b.md": "", "c.png": "", "d.canvas": "{}",
	})
	f.expectPublic("..x.md", "c.png", "d.canvas", "node_modules/b.md")
	if health := f.Health(); health.Indexing || health.Notes != 2 || health.Fault != "" || health.Notices != nil {
		t.Errorf("health: %+v", health)
	}
	paths, _ := List(t.Context(), f.root, settings.Defaults())
	if slices.Sort(paths); !slices.Equal(paths, []string{"..x.md", "c.png", "d.canvas", "node_modules/b.md"}) {
		t.Errorf("List: %q", paths)
	}
}

func TestAnswerHoldsTheLastWrite(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		f := start(t, mode, nil)
		for i := range 200 {
			text := string(rune('a' + i%26)) // the same size, mostly in the same clock tick
			f.write("new/a.md", text)
			f.expectText("new/a.md", text)
		}
		f.write("new/a.md", mark)
		f.expectText("new/a.md", "")
	})
}

func TestFailedAnswerGetsANewSweep(t *testing.T) {
	f := start(t, settings.WatchSweep, nil)
	f.write("deep/New.md", "")
	f.must(f.Ask(t.Context(), Recent, func(view *graph.View) error {
		if view.Resolve("", "New").File == nil {
			return errors.New("no such note")
		}
		return nil
	}))
}

func TestUnchangedFilesAreKept(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		f := start(t, mode, map[string]string{"a.md": "a", "b.md": "b", "c.png": ""})
		before := f.disk().Whole()
		f.write("b.md", "changed")
		if changes := f.disk().Whole().ChangesSince(before); len(changes) != 1 || changes[0].Path != "b.md" {
			t.Errorf("changes: %+v", changes)
		}
	})
}

func TestRulesApplyAtOnce(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		f := start(t, mode, map[string]string{"a.md": "a", "b.md": "b", "in/c.md": "c", "in/d.md": "d", "e.md": mark})
		rules := f.Rules()
		f.Configure(settings.Vault{Watch: mode})
		if f.Rules() != rules {
			t.Error("the same rules have a new pointer")
		}
		f.write(".claude/settings.json", `{"permissions": {"deny": ["Read(a.md)"]}}`)
		f.expectText("a.md", "")
		f.Configure(settings.Vault{Watch: mode, Private: []string{"b.md"}})
		f.expectText("b.md", "")
		f.write("in/.claude/settings.local.json", `{"permissions": {"deny": ["Read(/c.md)"]}}`)
		f.write(".claude/settings.json", `{"permissions"`)
		f.expectPublic("in/d.md")
		f.expectNotice("settings.json cannot be understood")
		for rel, want := range map[string]bool{"a.md": true, "b.md": true, "in/c.md": true, "e.md": true, "in/d.md": false} {
			if f.Private(rel) != want {
				t.Errorf("Private(%s) = %v", rel, !want)
			}
		}
		f.must(settings.UpdateVault(f.path("in"), func(inner *settings.Vault) { inner.Private = []string{"/d.md"} }))
		sidecartest.Await(t, "the inner vault's globs", func() bool { return f.disk().Read("in/d.md") == nil })
	})
}

func TestNewRuleIsAnnouncedUnasked(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, map[string]string{"a.md": "", ".claude/settings.json": "{}"})
	var hidden atomic.Bool
	opened := make(chan *Vault, 1)
	v := Open(Config{Root: root, Live: true, OnChange: func() {
		v := <-opened
		if view := v.Peek(); view != nil {
			hidden.Store(view.Read("a.md") == nil)
		}
		opened <- v
	}})
	opened <- v
	// On Windows a folder stays until its watch has ended, a moment after Close.
	defer sidecartest.Await(t, "the watch's end", func() bool { return os.RemoveAll(root) == nil })
	defer v.Close()
	sidecartest.Await(t, "the index", func() bool { return !v.Health().Indexing })
	sidecartest.Write(t, root, ".claude/settings.json", `{"permissions": {"deny": ["Read"]}}`)
	sidecartest.Await(t, "OnChange", hidden.Load)
}

func TestUnsavedText(t *testing.T) {
	f := start(t, settings.WatchEvents, map[string]string{"a.md": "saved", "b.md": mark})
	f.SetUnsaved("a.md", "typed")
	f.SetUnsaved("b.md", "no longer marked")
	f.expectText("a.md", "typed")
	f.expectText("b.md", "")
	if text := f.disk().Read("a.md").Note.Text; text != "saved" {
		t.Errorf("the disk's view has %q", text)
	}
	f.SetUnsaved("a.md", mark)
	f.expectPublic()
	if !f.Private("a.md") || !f.Private("b.md") {
		t.Error("a note marked in one of its texts is public")
	}
	f.ClearUnsaved("a.md")
	f.expectText("a.md", "saved")
	f.ClearAllUnsaved()
	if _, ok := f.Unsaved("b.md"); ok {
		t.Error("unsaved text is left")
	}
}

func TestPause(t *testing.T) {
	f := start(t, settings.WatchEvents, map[string]string{"a.md": "a"})
	for range 2 { // during an answer, then before one
		err := f.Ask(t.Context(), Recent, func(*graph.View) error {
			f.Configure(settings.Vault{Paused: true})
			return nil
		})
		if !errors.Is(err, ErrPaused) {
			t.Errorf("Ask: %v", err)
		}
	}
	f.expectPublic("a.md")
}

func TestExcludedFiles(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		f := start(t, mode, map[string]string{"T.md": "", "a.md": "[[T]]", "Old/b.md": "[[T]]", "c.tmp.md": "[[T]]"})
		f.must(os.RemoveAll(f.path(".obsidian")))
		for _, config := range []string{`{"userIgnoreFilters": ["old/", "/\\.TMP\\./", "/(?<!/"]}`, `{"userIgnoreFilters": [`} {
			f.write(".mobile/app.json", config)
			if view := f.disk(); len(view.Backlinks("T.md")) != 1 || view.Resolve("a.md", "b").File == nil {
				t.Errorf("%s: backlinks %v", config, view.Backlinks("T.md"))
			}
		}
		f.write(".mobile/app.json", "{}")
		if got := len(f.disk().Backlinks("T.md")); got != 3 {
			t.Errorf("%d backlinks with no filter", got)
		}
	})
}

func TestLargeNoteIsOnlyATarget(t *testing.T) {
	f := start(t, settings.WatchEvents, map[string]string{"big.md": "text\n", "secret.md": mark})
	f.must(os.Truncate(f.path("big.md"), privacy.MaxNote+1))
	f.must(os.Truncate(f.path("secret.md"), privacy.MaxNote+1))
	f.expectPublic("big.md")
	f.expectNotice("big.md is unread: larger than 20 MiB")
	if file := f.disk().Resolve("", "big").File; file == nil || file.Note != nil {
		t.Errorf("big.md: %+v", file)
	}
}

func TestPlaceholderIsNotOpened(t *testing.T) {
	if _, unread, err := readNote("missing.md", status{placeholder: true}, &pack{}); unread != inTheCloud || err != nil {
		t.Errorf("unread %q, error %v", unread, err)
	}
}

func TestDriveGoesAwayAndComesBack(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		f := start(t, mode, map[string]string{"a.md": "a"})
		away := f.root + "-away"
		// Windows refuses while a file is open.
		sidecartest.Await(t, "the move", func() bool { return os.Rename(f.root, away) == nil })
		for range 2 { // missing, then an empty mount point
			if _, err := f.Disk(t.Context(), Recent); err == nil || !strings.Contains(f.Health().Fault, "unreachable") {
				t.Fatalf("error %v, health %+v", err, f.Health())
			}
			f.must(os.MkdirAll(f.root, 0o755))
		}
		sidecartest.Write(t, away, "b.md", "b")
		sidecartest.Await(t, "the move back", func() bool {
			_ = os.Remove(f.root)
			return os.Rename(away, f.root) == nil
		})
		sidecartest.Await(t, "the vault's return", func() bool { return f.Health().Fault == "" })
		f.write("c.md", "c")
		f.expectPublic("a.md", "b.md", "c.md")
	})
}

func TestEmptiedRootIsUnreachable(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		f := start(t, mode, nil)
		f.must(os.RemoveAll(f.path(".obsidian")))
		if _, err := f.Disk(t.Context(), Now); err == nil {
			t.Error("a vault with nothing left is called empty")
		}
		f.write("a.md", "a")
		f.expectPublic("a.md")
	})
}

func TestPathGuard(t *testing.T) {
	f := start(t, settings.WatchSweep, map[string]string{"..x.md": "", "Cafe\u0301/n.md": ""})
	for given, want := range map[string]string{
		"..x.md": "..x.md", f.path("..x.md"): "..x.md", "a/../new/b.md": "new/b.md", f.root: "",
		f.path("Cafe\u0301/n.md"): "Café/n.md", "Café/n.md": "Café/n.md",
	} {
		if got, err := f.Rel(given); got != want || err != nil {
			t.Errorf("Rel(%q) = %q, %v", given, got, err)
		}
	}
	for _, given := range []string{"", "..", "../x.md", "a/../../x.md", f.root + "2/x.md", f.root + "/../x.md", "/x.md", "a\x00.md"} {
		if got, err := f.Rel(given); !errors.Is(err, ErrOutside) {
			t.Errorf("Rel(%q) = %q, %v", given, got, err)
		}
	}
	if _, err := os.Stat(f.Abs("Café/n.md")); err != nil {
		t.Error(err)
	}
}
