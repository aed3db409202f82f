//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

func TestASelectionReachesTheModelWithItsGraph(t *testing.T) {
	w, root := enabledVault(t, orchard)
	w.serve(root)
	w.run("select", "Plan.md", "--lines", "3-4")
	c := w.in(w.home).claudeByLine(strings.TrimSpace(w.run("launch-line", root)), root)
	c.expect("2 lines selected")
	first := c.prompt("what now?")[0]
	wantAll(t, first.news(), "lines 3 to 4 from "+filepath.Join(root, "Plan.md"), "Prune before March",
		"The bow saw is blunt.", "Pears ripen off the tree.", "February is for the [[Plan]]")
	wantNone(t, first.raw, append(orchardSecrets, "ladder wobbles")...)
	wantNone(t, c.prompt("and then?")[0].news(), "bow saw")
}

// opencodeIn starts opencode by its launch line, with the vault's tools.
func (w *world) opencodeIn(root string) *session {
	needAgent(w.t, "opencode")
	m := newModel(w.t)
	config, err := json.Marshal(object{
		"model": "anthropic/claude-sonnet-4-5", "autoupdate": false,
		"mcp":      object{"vault": object{"type": "local", "command": []string{binary, "mcp", root}}},
		"provider": object{"anthropic": object{"options": object{"baseURL": m.url + "/v1", "apiKey": dummyKey}}},
	})
	must(w.t, err)
	line := w.run("launch-line", root, "--agent", "opencode")
	w = w.with("OPENCODE_CONFIG_CONTENT="+string(config), "OPENCODE_DISABLE_MODELS_FETCH=1")
	return &session{w.terminal("bash", "-c", line), m}
}

func TestOpencodeGetsASelectionWithItsGraph(t *testing.T) {
	w, root := enabledVault(t, orchard)
	w.serve(root)
	w.run("select", "Plan.md", "--lines", "3-4")
	c := w.opencodeIn(root)
	c.expect("Plan.md#3-4")
	requests := c.prompt("what now?", callTool("vault_searchNotes", object{"query": "ladder"}))
	first := requests[0]
	wantAll(t, requests[1].news(), "Tools.md")
	wantAll(t, first.news(), "selected #3-4", "Prune before March", "The bow saw is blunt.", "Pears ripen off the tree.", "February is for the [[Plan]]")
	wantNone(t, first.raw, orchardSecrets...)
	must(t, w.sidecar(root).Call(t.Context(), "mention", object{"path": "Tools.md"}, nil))
	c.expect("@Tools.md#1-9")
}

func TestAnUnusedSelectionIsTakenBack(t *testing.T) {
	for _, agent := range []struct {
		name, sign string
		start      func(*world, string) *session
	}{
		{"claude", "2 lines selected", func(w *world, root string) *session { return w.claudeIn(root) }},
		{"opencode", "Plan.md#3-4", (*world).opencodeIn},
	} {
		t.Run(agent.name, func(t *testing.T) {
			w, root := enabledVault(t, orchard)
			w.serve(root)
			c := agent.start(w, root)
			for _, command := range [][]string{{"pause"}, {"config", "private", "Plan.md"}} {
				w.run("resume")
				w.run("select", "Plan.md", "--lines", "3-4")
				c.expect(agent.sign)
				w.run(command...)
				await(t, "the selection to go", func() bool { return !c.shows(agent.sign) })
				wantNone(t, c.prompt("and after " + command[0] + "?")[0].history(), "Plan.md", "Prune before March", "bow saw")
			}
		})
	}
}

// The slow hook holds back word of the prompt, so that a repeat is likely to cross it.
func TestARepeatThatCrossesAPromptServesNoSecondOne(t *testing.T) {
	w, root := enabledVault(t, orchard)
	sidecartest.Write(t, root, ".claude/settings.json", `{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"sleep 1.5"}]}]}}`)
	w.serve(root)
	w.run("select", "Plan.md", "--lines", "3-4")
	c := w.in(w.home).claudeByLine(strings.TrimSpace(w.run("launch-line", root)), root)
	c.expect("2 lines selected")
	wantAll(t, c.prompt("what now?")[0].news(), "bow saw")
	wantNone(t, c.prompt("and then?")[0].news(), "bow saw")
}
