package claudeplugin

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheExecutableIsOneArgumentOfNoShell(t *testing.T) {
	const executable = `C:\Pro "grams"\it's $(here) & 日本\vaultlink`
	type command struct {
		Command string
		Args    []string
	}
	var plugin struct {
		Hooks      map[string][]struct{ Hooks []command }
		MCPServers map[string]command
	}
	for path, data := range Files(executable) {
		if err := json.Unmarshal(data, &plugin); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
	}
	if diff := cmp.Diff(command{executable, []string{"mcp"}}, plugin.MCPServers[server]); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]command{{executable, []string{"hook"}}}, plugin.Hooks["PreToolUse"][0].Hooks); diff != "" {
		t.Error(diff)
	}
}
