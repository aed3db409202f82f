package hooks_test

import (
	"context"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	claudeplugin "vaultlink/assets/claude-plugin"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/hooks"
	"vaultlink/sidecar/screen"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

func TestWhichVaultsAConversationBelongsTo(t *testing.T) {
	s := newScene(t, map[string]string{"sub/A.md": ""})
	other, disabled := sidecartest.Vault(t, nil), sidecartest.Vault(t, nil)
	stored := settings.Settings{Vaults: map[string]settings.Vault{
		s.root: {Enabled: true, Port: 1}, other: {Enabled: true, Port: 2}, disabled: {Port: 3},
	}}
	for _, c := range []struct {
		project, cwd, port string
		want               []string
	}{
		{"", filepath.Join(s.root, "sub"), "", []string{s.root}},
		{s.root, other, "", []string{s.root}},
		{filepath.Dir(s.root), s.root, "", nil},
		{s.root + "2", "", "9", nil},
		{disabled, "", "3", nil},
		{disabled, "", "2", []string{other}},
		{s.root, "", "1", []string{s.root}},
		{s.root, "", "2", []string{other, s.root}},
	} {
		t.Setenv("CLAUDE_PROJECT_DIR", c.project)
		t.Setenv("CLAUDE_CODE_SSE_PORT", c.port)
		if got := hooks.Vaults(stored, c.cwd); !cmp.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestPrivateNotesAreRefusedEverywhereAndAtAnyTime(t *testing.T) {
	s := newScene(t, notes)
	s.configure(func(v *settings.Vault) { v.Private = []string{"Journal/**"} })
	late, cancel := context.WithCancel(t.Context())
	cancel()
	s.ctx, s.cwd = late, t.TempDir()
	for _, tool := range []string{"Read", "Edit", "Write", "MultiEdit"} {
		want(t, tool+" of a marked note", s.decision(tool, "Wages.md"), "deny")
		want(t, tool+" in a private folder", s.decision(tool, "Journal/New.md"), "deny")
		want(t, tool+" of a public note", s.decision(tool, "Plan.md"), "")
	}
	relative := s.send("PreToolUse", object{"cwd": s.root, "tool_name": "Read", "tool_input": object{"file_path": "Wages.md"}})
	want(t, "the reason", strings.Contains(relative.PermissionDecisionReason, "private"), true)
}

func TestDamagedSettingsShareNothing(t *testing.T) {
	s := newScene(t, notes)
	sidecartest.Write(t, settings.Dir(), "settings.json", "{")
	want(t, "a note", s.decision("Read", "Plan.md"), "deny")
	want(t, "a file elsewhere", s.decision("Read", "../README.md"), "")
	want(t, "a prompt", s.prompt("[[Pears]]"), "")
	want[any](t, "the shell", s.shell(object{"stdout": "Wages.md"})["stdout"], screen.Marker)
}

func TestBadInputGetsSilence(t *testing.T) {
	s := newScene(t, notes)
	t.Setenv("CLAUDE_PROJECT_DIR", s.root)
	for _, input := range []string{
		"", "{", "null", "[1]", "\xff", `{"hook_event_name": 7}`,
		`{"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": 1, "tool_response": "x"}`,
	} {
		want(t, input, s.raw(input), "")
	}
}

func TestPermissions(t *testing.T) {
	s := newScene(t, notes)
	want(t, "a tool that reads", s.decision(claudeplugin.ToolPrefix+"searchNotes", ""), "allow")
	want(t, "another server's", s.decision("mcp__other__searchNotes", ""), "")
	want(t, "a move", s.decision(claudeplugin.ToolPrefix+"moveNote", ""), "")
	want(t, "an edit", s.decision("Edit", "Plan.md"), "")
	s.configure(func(v *settings.Vault) { v.Review = true })
	want(t, "a reviewed move", s.decision(claudeplugin.ToolPrefix+"moveNote", ""), "ask")
	want(t, "a reviewed edit", s.decision("Edit", "Plan.md"), "ask")
	want(t, "a new note", s.decision("Write", "new/New.md"), "ask")
	want(t, "no note", s.decision("Write", "tool.py"), "")
	want(t, "outside the vault", s.decision("Write", "../README.md"), "")
	want(t, "a read", s.decision("Read", "Plan.md"), "")
	s.cwd = t.TempDir()
	want(t, "another conversation's edit", s.decision("Edit", "Plan.md"), "")
}

func TestMonitorAsksOnlyWhereSomethingIsPrivate(t *testing.T) {
	for _, served := range []bool{false, true} {
		s := newScene(t, map[string]string{"A.md": "output"})
		if served {
			live.Start(t, s.root)
		}
		monitor := object{"tool_name": "Monitor", "tool_input": object{"command": "tail -f log"}}
		want(t, "with nothing private", s.send("PreToolUse", monitor).PermissionDecision, "")
		sidecartest.Write(t, s.root, "A.md", notes["Wages.md"])
		sidecartest.Await(t, "the question", func() bool { return s.send("PreToolUse", monitor).PermissionDecision == "ask" })
	}
}

// stick makes the vault look served, by a sidecar that never answers.
func stick(t *testing.T, root string) {
	listener, err := net.Listen("tcp", control.Address(0))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	claim, err := control.ClaimVault(root)
	if err == nil {
		t.Cleanup(claim.Release)
		err = claim.Publish(control.Status{Path: root, Port: listener.Addr().(*net.TCPAddr).Port}, "token")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyOneHookWaitsForAStuckSidecar(t *testing.T) {
	s := newScene(t, notes)
	stick(t, s.root)
	for _, limit := range []time.Duration{time.Millisecond, sidecartest.Patience} {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		s.ctx = ctx
		want(t, "the answer", s.prompt("[[Pears]]"), "")
		want(t, "it ran out of time", ctx.Err() != nil, limit == time.Millisecond)
		cancel()
	}
}

func TestTheShellIsScreenedWhateverTheSidecarDoes(t *testing.T) {
	for name, start := range map[string]func(*scene){
		"dead":    func(*scene) {},
		"running": func(s *scene) { live.Start(s.t, s.root) },
		"paused": func(s *scene) {
			s.configure(func(v *settings.Vault) { v.Paused = true })
			live.Start(s.t, s.root)
		},
		"stuck": func(s *scene) {
			stick(s.t, s.root)
			var cancel func()
			s.ctx, cancel = context.WithTimeout(s.ctx, 5*time.Second)
			s.t.Cleanup(cancel)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, folder := newScene(t, notes), t.TempDir()
			start(s)
			sidecartest.Write(t, folder, "saved", "1\nThe picker earns 31 crowns.\n")
			saved := filepath.Join(folder, "saved")
			got := s.shell(object{"stdout": "Plan.md\nWages.md\n", "stderr": "Wages.md: busy", "persistedOutputPath": saved})
			wanted := object{"stdout": "Plan.md\n" + screen.Marker + "\n", "stderr": screen.Marker, "persistedOutputPath": saved}
			want(t, "the response", cmp.Diff(wanted, got), "")
			want(t, "the saved output", sidecartest.Files(t, folder)["saved"], "1\n"+screen.Marker+"\n")
			if name != "stuck" {
				want(t, "public output is left alone", s.shell(object{"stdout": notes["Plan.md"]}) == nil, true)
			}
		})
	}
}

func TestSearchesAndKeptOutputAreScreenedToo(t *testing.T) {
	s := newScene(t, notes)
	screened := func(tool, path string, response object) string {
		event := s.onFile(tool, path)
		event["tool_response"] = response
		return fmt.Sprint(s.send("PostToolUse", event).UpdatedToolOutput)
	}
	const line = "The picker earns 31 crowns."
	want(t, "Grep", screened("Grep", "", object{"content": "4:" + line}), "map[content:"+screen.Marker+"]")
	want(t, "Glob", screened("Glob", "", object{"filenames": []string{"Wages.md", "Plan.md"}}), "map[filenames:["+screen.Marker+" Plan.md]]")
	read, masked := object{"file": object{"content": line}}, "map[file:map[content:"+screen.Marker+"]]"
	want(t, "long output", screened("Read", "../tool-results/b1.txt", read), masked)
	want(t, "background output", screened("Read", "../tasks/b1.output", read), masked)
	want(t, "a file that may be written back", screened("Read", "../tasks/tool.py", read), "map[]")
}
