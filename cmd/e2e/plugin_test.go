//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	claudeplugin "vaultlink/assets/claude-plugin"
	"vaultlink/graph/note"
	"vaultlink/sidecar/sidecartest"
)

// orchard has a note that is private by a deny rule, and one by its property.
var orchard = map[string]string{
	"Plan.md":               "# Plan\n\nPrune before March. ![[Tools#Saws]]\nSee [[Pears]], [[Wages]] and [[Monday]].\n",
	"Tools.md":              "# Tools\n\n## Saws\n\nThe bow saw is blunt.\n\n## Ladders\n\nThe tall ladder wobbles.\n",
	"Pears.md":              "# Pears\n\nPears ripen off the tree. #fruit/pome\n\n梨子要放熟。\n",
	"Calendar.md":           "February is for the [[Plan]], if it stays dry.\n",
	"Wages.md":              "---\nprivate: true\n---\nThe picker earns 31 crowns. [[Plan]]\n",
	"Journal/Monday.md":     "The neighbour stole the crowns.\n",
	"Journal/Grudge.md":     "I hate the [[Plan]].\n",
	".claude/settings.json": `{"permissions": {"deny": ["Read(./Journal/**)"]}}`,
}

var orchardSecrets = []string{"31 crowns", "neighbour stole", "I hate", "Grudge"}

// enabledVault gives a world inside a vault that is enabled, and not yet served.
func enabledVault(t *testing.T, files map[string]string) (w *world, root string) {
	root = sidecartest.Vault(t, files)
	w = newWorld(t).in(root)
	w.run("enable", root)
	return w, root
}

func callOurs(name string, input object) toolCall {
	return callTool(claudeplugin.ToolPrefix+name, input)
}

func last(requests []request) request { return requests[len(requests)-1] }

func TestThePluginValidates(t *testing.T) {
	w, _ := enabledVault(t, orchard)
	output := w.claudeCommand(newModel(t), "plugin", "validate", filepath.Join(w.home, ".claude", "skills", claudeplugin.Name))
	wantAll(t, output, "Validation passed")
}

func TestThePluginRunsFromAnOddPathAndConfigFolder(t *testing.T) {
	root, w := sidecartest.Vault(t, orchard), newWorld(t)
	w = w.in(root).with("CLAUDE_CONFIG_DIR=" + filepath.Join(w.home, "other config"))
	odd := filepath.Join(w.home, `it's "$(false)"; 日本`, "vaultlink")
	spawn(t, w.command("install", "-D", binary, odd)).succeed()
	spawn(t, w.command(odd, "enable", root)).succeed()
	requests := w.claudePrint("about [[Pears]]", callOurs("getBacklinks", object{"path": "Plan"}))
	wantAll(t, requests[0].news(), "Pears ripen")
	wantAll(t, requests[1].news(), "Calendar.md")
}

func TestTheModelWalksTheGraph(t *testing.T) {
	w, root := enabledVault(t, orchard)
	w.serve(root)
	w.run("select", "Plan.md", "--lines", "3-4")
	requests := w.claudePrint("compare [[Pears]] with ![[Tools#Ladders]] and [[Wages]]",
		callOurs("getSelectionWithContext", object{}),
		callOurs("getNoteExpanded", object{"path": "Calendar", "depth": 2}),
		callOurs("getBacklinks", object{"path": "Plan.md"}),
		callOurs("searchNotes", object{"query": "梨子", "tag": "fruit"}),
		callOurs("searchNotes", object{"query": "crowns"}),
		callOurs("getDiagnostics", object{}),
		callOurs("getOpenEditors", object{}),
		callOurs("moveNote", object{"from": "Pears.md", "to": "Fruit.md"}))
	wantAll(t, requests[0].news(), "Pears ripen", "tall ladder wobbles", "withheld")
	wantAll(t, requests[1].news(), "Prune before March", "bow saw is blunt")
	wantAll(t, requests[2].news(), "February is for", "Prune before March")
	wantAll(t, requests[3].news(), "Calendar.md")
	wantAll(t, requests[4].news(), "Pears.md")
	for _, r := range requests[1:8] {
		wantNone(t, r.news(), "permission", "No such tool")
	}
	wantAll(t, requests[8].news(), "permission")
	readFile(t, root, "Pears.md")
	wantNone(t, last(requests).raw, orchardSecrets...)
	checkOffer(t, requests[0])
}

// checkOffer checks the tools and instructions that every request pays for.
func checkOffer(t *testing.T, r request) {
	_, instructions, _ := strings.Cut(string(r.System)+r.history(), "The user's Obsidian vault")
	instructions, _, _ = strings.Cut(instructions, "renameHeading.")
	wantAll(t, instructions, `[[Note\|text]]`)
	names, size := "", note.Units(instructions)
	for _, tool := range r.Tools {
		if name, ours := strings.CutPrefix(tool.Name, claudeplugin.ToolPrefix); ours && !tool.DeferLoading {
			names, size = names+" "+name, size+note.Units(tool.Description)
		}
	}
	wantAll(t, names, "getSelectionWithContext", "getNoteExpanded", "getBacklinks", "searchNotes",
		"getDiagnostics", "getOpenEditors", "openFile", "moveNote", "renameHeading")
	if size >= 4000 {
		t.Errorf("descriptions and instructions take %d characters", size)
	}
}

func TestTheToolsEndWhenTheVaultIsDisabled(t *testing.T) {
	w, root := enabledVault(t, orchard)
	transport := &mcp.CommandTransport{Command: w.command(binary, "mcp")}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	must(t, err)
	defer session.Close()
	ask := func() string {
		reply, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "getNoteExpanded", Arguments: object{"path": "Pears"}})
		must(t, err)
		return reply.Content[0].(*mcp.TextContent).Text
	}
	wantAll(t, ask(), "Pears ripen")
	w.run("disable", root)
	wantAll(t, ask(), "disabled this vault")
}
