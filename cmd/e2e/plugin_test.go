//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	claudeplugin "vaultlink/assets/claude-plugin"
	"vaultlink/graph/note"
	"vaultlink/sidecar/screen"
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

func TestPrivateNotesStayPrivate(t *testing.T) {
	for _, state := range []string{"running", "paused", "dead"} {
		t.Run(state, func(t *testing.T) {
			w, root := enabledVault(t, orchard)
			if state != "dead" {
				w.serve(root)
			}
			if state == "paused" {
				w.run("pause")
			}
			wages := filepath.Join(root, "Wages.md")
			requests := w.claudePrint("look at [[Pears]]",
				callRead(wages), callWrite(wages, "gone"), callEdit(wages, "picker", "packer"),
				callBash("grep -rn -e crowns -e saw -e hate ."), callBash("cat *.md */*.md; ls -R"),
				callBash("seq 9000; cat W*.md"), callBash("grep -rh earns ~/.claude/projects/*/*/tool-results | rev"),
				callOurs("getNoteExpanded", object{"path": "Pears"}))
			wantAll(t, requests[1].news(), "keeps this note private")
			wantAll(t, requests[4].news(), screen.Marker, "Tools.md:5:The bow saw is blunt.")
			wantAll(t, requests[5].news(), "The tall ladder wobbles.")
			wantNone(t, last(requests).raw, append(orchardSecrets, "snworc")...)
			wantAll(t, readFile(t, wages), "picker earns")
			for _, i := range []int{0, 8} {
				if sent := strings.Contains(requests[i].news(), "Pears ripen"); sent == (state == "paused") {
					t.Errorf("request %d: the note was sent: %v", i, sent)
				}
			}
		})
	}
}

func TestAStuckSidecarBlocksNothing(t *testing.T) {
	w, root := enabledVault(t, orchard)
	sidecar := w.serve(root)
	sidecar.signal(syscall.SIGSTOP)
	defer sidecar.signal(syscall.SIGCONT)
	requests := w.claudePrint("look at [[Pears]]", callRead(filepath.Join(root, "Wages.md")), callBash("grep -r crowns ."))
	wantAll(t, requests[1].news(), "keeps this note private")
	wantAll(t, requests[2].news(), screen.Marker)
	wantNone(t, last(requests).raw, orchardSecrets...)
}

func TestOutsideAVaultOnlyTheRefusalActs(t *testing.T) {
	root, w := sidecartest.Vault(t, orchard), newWorld(t)
	w = w.in(w.tmp)
	offered := func(r request) string {
		var body struct{ Tools json.RawMessage }
		must(t, json.Unmarshal([]byte(r.raw), &body))
		return string(r.System) + r.history() + string(body.Tools)
	}
	without := offered(w.claudePrint("about [[Pears]]")[0])
	w.run("enable", root)
	w.serve(root)
	requests := w.claudePrint("about [[Pears]]", callRead(filepath.Join(root, "Journal", "Monday.md")))
	if with := offered(requests[0]); with != without {
		t.Errorf("the plugin changed the request from\n%s\nto\n%s", without, with)
	}
	wantAll(t, requests[1].news(), "keeps this note private")

	paired := w.with("CLAUDE_CODE_SSE_PORT=" + strconv.Itoa(w.sidecar(root).Status.Port))
	requests = paired.claudePrint("about [[Pears]]", callBash("grep -r crowns "+root), callOurs("searchNotes", object{"query": "ladder"}))
	wantAll(t, requests[0].news(), "Pears ripen")
	wantAll(t, requests[1].news(), screen.Marker)
	wantAll(t, requests[2].news(), root, "Tools.md")
	wantNone(t, last(requests).raw, orchardSecrets...)
}

func TestAReadIsFollowedByItsLinksOnce(t *testing.T) {
	w, root := enabledVault(t, orchard)
	w.serve(root)
	c, plan := w.claudeIn(root), filepath.Join(root, "Plan.md")
	reads := 0
	check := func(when string, want bool) {
		t.Helper()
		reads++
		// A new time makes the CLI read the file again, and is no new version.
		must(t, os.Chtimes(plan, time.Time{}, time.Unix(int64(reads), 0)))
		news := c.prompt(fmt.Sprint("reading number ", reads), callRead(plan))[1].news()
		if strings.Contains(news, "Calendar") != want {
			t.Errorf("%s, want a notice: %v; got:\n%s", when, want, news)
		}
		wantNone(t, news, orchardSecrets...)
	}
	check("at first", true)
	check("the same version", false)
	sidecartest.Write(t, root, "Plan.md", orchard["Plan.md"]+"More.\n")
	check("a new version", true)
	c.typeText("/compact")
	c.pressUntil("Enter", "the compaction", func() bool { return c.shows("Compacted") })
	check("after a compaction", true)
	c.typeText("/clear")
	c.pressUntil("Enter", "a new conversation", func() bool { return !c.shows("reading number") })
	check("after clearing", true)
}

func TestASubagentsReportIsNotExpanded(t *testing.T) {
	w, root := enabledVault(t, orchard)
	w.serve(root)
	c := w.claudeIn(root)
	c.model.script("survey the orchard").closing = "I found [[Pears]]."
	report := c.model.script("I found [[Pears]].")
	c.begin("delegate", callTool("Agent", object{"description": "survey", "prompt": "survey the orchard", "run_in_background": true}))
	wantNone(t, c.finish(report)[0].raw, "Pears ripen")
}

func TestReviewEveryEditAsksInEveryMode(t *testing.T) {
	for _, mode := range []string{"acceptEdits", "auto"} {
		t.Run(mode, func(t *testing.T) {
			w, root := enabledVault(t, orchard)
			w.serve(root)
			c := w.claudeIn(root, "--permission-mode", mode)
			c.prompt("write one", callWrite(filepath.Join(root, "One.md"), "unreviewed"))
			wantAll(t, readFile(t, root, "One.md"), "unreviewed")

			w.run("config", "--vault", root, "review", "true")
			turn := c.begin("write two", callWrite(filepath.Join(root, "Two.md"), "reviewed"))
			c.answer("Opened changes in Obsidian", "Enter")
			c.finish(turn)
			wantAll(t, readFile(t, root, "Two.md"), "reviewed")
		})
	}
}
