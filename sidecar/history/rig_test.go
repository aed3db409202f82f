package history

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/vault"
)

type files = map[string]string

// A rig is a recorder on a real vault.
type rig struct {
	*Recorder
	t        testing.TB
	root     string
	settings settings.Settings
	vault    *vault.Vault
	calls    int
}

func newRig(t testing.TB, notes files) *rig {
	sidecartest.Home(t)
	r := &rig{t: t, root: sidecartest.Vault(t, notes), settings: settings.Defaults()}
	r.open()
	t.Cleanup(func() { r.vault.Close() })
	return r
}

func (r *rig) open() {
	r.vault = vault.Open(vault.Config{Root: r.root, Settings: r.settings.Vault(r.root), Live: true})
	r.Recorder = New(Config{
		Root: r.root, Vault: r.vault, Log: slog.New(slog.DiscardHandler), Settings: func() settings.Settings { return r.settings },
		Save: func(_ context.Context, path string) (bool, error) {
			r.save(path)
			return true, nil
		},
	})
	r.Start(r.t.Context())
}

func (r *rig) restart() {
	r.Close()
	r.vault.Close()
	r.open()
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) write(path, text string) { sidecartest.Write(r.t, r.root, path, text) }
func (r *rig) rm(path string)          { r.must(os.RemoveAll(r.vault.Abs(path))) }

func (r *rig) mv(from, to string) {
	r.must(os.MkdirAll(filepath.Dir(r.vault.Abs(to)), 0o755))
	r.must(os.Rename(r.vault.Abs(from), r.vault.Abs(to)))
}

func (r *rig) typeText(path, text string) {
	r.vault.SetUnsaved(path, text)
	r.Typed(path, text)
}

func (r *rig) save(path string) {
	text, _ := r.vault.Unsaved(path)
	r.write(path, text)
	r.vault.ClearUnsaved(path)
	r.Saved(path)
}

// An agent sends the events of one actor.
type agent struct {
	*rig
	base Event
}

// prompt begins a turn, whose id is its text.
func (r *rig) prompt(session, text string) agent {
	a := agent{r, Event{Session: session, PromptID: text, Prompt: text, PID: 7}}
	a.send("UserPromptSubmit")
	return a
}

func (a agent) subagent(id string) agent {
	a.base.AgentID = id
	return a
}

func (a agent) send(name string) string {
	a.base.Name = name
	return a.Observe(a.t.Context(), a.base)
}

// begin starts a tool, and gives the agent that sends its end.
func (a agent) begin(tool, file string) agent {
	a.calls++
	a.base.Tool, a.base.ToolUseID = tool, strconv.Itoa(a.calls)
	if file != "" {
		a.base.File = filepath.Join(a.root, file)
	}
	a.send("PreToolUse")
	return a
}

func (a agent) finish() (report string) {
	a.send("PostToolUse")
	return a.send("PostToolBatch")
}

func (a agent) bash(command func()) (report string) {
	call := a.begin("Bash", "")
	command()
	return call.finish()
}

func (a agent) edit(path, text string) (report string) {
	call := a.begin("Edit", path)
	a.write(path, text)
	return call.finish()
}

func (r *rig) undo(turn int, paths ...string) Outcome {
	r.t.Helper()
	out, err := r.Undo(r.t.Context(), UndoRequest{Turn: turn, Paths: paths})
	r.must(err)
	return out
}

func (r *rig) undoAsAgent(turn int) {
	r.t.Helper()
	_, err := r.Undo(r.t.Context(), UndoRequest{Turn: turn, ForAgent: true})
	r.must(err)
}

func (r *rig) wantFiles(want files) {
	r.t.Helper()
	if diff := cmp.Diff(want, sidecartest.Files(r.t, r.root)); diff != "" {
		r.t.Fatal(diff)
	}
}

// wantTurns takes each turn, newest first, as "label: kind path, kind path?",
// where the question mark is for an uncertain change.
func (r *rig) wantTurns(want ...string) {
	r.t.Helper()
	turns, err := r.Changes(r.t.Context(), ListRequest{})
	r.must(err)
	var got []string
	for _, turn := range turns {
		var changes []string
		for _, c := range turn.Files {
			changes = append(changes, c.Kind+" "+c.Path+map[bool]string{true: "?"}[c.Uncertain])
		}
		got = append(got, fmt.Sprintf("%s: %s", turn.Label, strings.Join(changes, ", "))+map[bool]string{true: " (damaged)"}[turn.Damaged])
	}
	if diff := cmp.Diff(want, got); diff != "" {
		r.t.Fatal(diff)
	}
}

func (r *rig) wantLeft(out Outcome, want files) {
	r.t.Helper()
	for _, left := range out.Left {
		if reason, wanted := want[left.Path]; !wanted || !strings.Contains(left.Detail, reason) {
			r.t.Fatalf("left %+v, want %v", out.Left, want)
		}
	}
	if len(out.Left) != len(want) {
		r.t.Fatalf("left %+v, want %v", out.Left, want)
	}
}

// wantReport takes what the report must hold; with nothing, it must be empty.
func (r *rig) wantReport(report string, want ...string) {
	r.t.Helper()
	if len(want) == 0 && report != "" {
		r.t.Fatalf("unwanted report: %s", report)
	}
	for _, part := range want {
		if !strings.Contains(report, part) {
			r.t.Fatalf("no %q in the report %q", part, report)
		}
	}
}
