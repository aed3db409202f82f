package agents

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

func TestLaunchLine(t *testing.T) {
	t.Setenv("SHELL", "/bin/zsh")
	const odd = `/it's $(x) & 100% "y"`
	for _, c := range []struct {
		launch Launch
		want   string
	}{
		{Launch{Root: "/notes"}, `cd /notes && CLAUDE_CODE_SSE_PORT=7 claude`},
		{Launch{Root: "/a\nb", Here: true}, `CLAUDE_CODE_SSE_PORT=7 claude`},
		{Launch{Root: "/notes", Agent: "vcoder"}, `cd /notes && VCODER_SSE_PORT=7 vcoder`},
		{Launch{Root: "/notes", Agent: "opencode"}, `cd /notes && opencode`},
		{Launch{Root: odd}, `cd '/it'\''s $(x) & 100% "y"' && CLAUDE_CODE_SSE_PORT=7 claude`},
		{Launch{Root: odd + `\`, Shell: "fish"}, `cd '/it\'s $(x) & 100% "y"\\' && CLAUDE_CODE_SSE_PORT=7 claude`},
		{Launch{Root: odd + "’", Shell: "pwsh", Agent: "opencode"},
			`Set-Location -LiteralPath '/it''s $(x) & 100% "y"’’' -ErrorAction Stop; opencode`},
		{Launch{Root: odd, Shell: "cmd", Agent: "opencode"},
			`set "NoDefaultCurrentDirectoryInExePath=1" && cd /d "/it's $(x) & 100%"" ""y""" && opencode`},
	} {
		c.launch.Port = 7
		if got, err := LaunchLine(c.launch); got != c.want || err != nil {
			t.Errorf("%+v:\n got %s, %v\nwant %s", c.launch, got, err, c.want)
		}
	}
}

func TestLaunchLineFollowsTheLoginShell(t *testing.T) {
	t.Setenv("SHELL", "/usr/bin/fish")
	if got, _ := LaunchLine(Launch{Root: "/it's", Agent: "opencode"}); got != `cd '/it\'s' && opencode` {
		t.Errorf("got %s", got)
	}
}

func TestLaunchLineRefuses(t *testing.T) {
	for remedy, launch := range map[string]Launch{
		"claude, vcoder, opencode":  {Agent: "other"},
		"sh, fish, powershell, cmd": {Shell: "other"},
		"rename the folder":         {Root: "/a\x15b"},
	} {
		if _, err := LaunchLine(launch); err == nil || !strings.Contains(err.Error(), remedy) {
			t.Errorf("%+v: got %v, want %q", launch, err, remedy)
		}
	}
}

func TestForClient(t *testing.T) {
	for client, want := range map[string]string{"claude-code": "claude", "opencode": "opencode", "other": "claude"} {
		if got := ForClient(client).Name; got != want {
			t.Errorf("%s: got %s, want %s", client, got, want)
		}
	}
}

func TestLockFolders(t *testing.T) {
	home := sidecartest.Home(t)
	s := settings.Defaults()
	expect := func(want ...string) {
		t.Helper()
		for i := range want {
			want[i] = filepath.Join(home, want[i])
		}
		if diff := cmp.Diff(want, LockFolders(s)); diff != "" {
			t.Error(diff)
		}
	}
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(home, "other"))
	t.Setenv("VCODER_HOME", "relative")
	expect(".claude/ide")
	sidecartest.Write(t, home, ".vcoder/settings.json", "{}")
	expect(".claude/ide", ".vcoder/ide")
	t.Setenv("VCODER_CONFIG_DIR", filepath.Join(home, "config"))
	expect(".claude/ide", "config/ide")
	t.Setenv("VCODER_HOME", filepath.Join(home, "first"))
	expect(".claude/ide", "first/ide")
	s.LockFolder, s.VcoderLockFolder = filepath.Join(home, "both"), filepath.Join(home, "both")+"/"
	expect("both")
}
