//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"vaultlink/graph/note"
	"vaultlink/sidecar/editor"
	"vaultlink/sidecar/editor/editortest"
)

// editor connects a scripted Obsidian to a vault's sidecar.
func (w *world) editor(root string) *editortest.Plugin {
	w.t.Helper()
	sidecar := w.sidecar(root)
	return editortest.Connect(w.t, sidecar.Status.Port, sidecar.Token)
}

// Manual mode would stop at a dialog if one of these tools asked for permission.
func TestTheModelListsAndOpensTabs(t *testing.T) {
	w, root := enabledVault(t, orchard)
	w.serve(root)
	obsidian, c := w.editor(root), w.claude()
	turn := c.begin("show me the ladders",
		callOurs("getOpenEditors", object{}), callOurs("openFile", object{"filePath": "Tools.md", "startText": "tall ladder"}))
	obsidian.Answer(obsidian.Next("tabs", nil), []editor.Tab{
		{Path: "Plan.md", Active: true}, {Path: "Wages.md"}, {Path: "Journal/Grudge.md"}, {Path: "Pears.md", Dirty: true},
	})
	var opened struct {
		Path  string
		Range note.Range
	}
	obsidian.Answer(obsidian.Next("open", &opened), nil)
	requests := c.finish(turn)
	wantAll(t, requests[1].news(), filepath.Join(root, "Plan.md")+" (active)", filepath.Join(root, "Pears.md")+" (unsaved)")
	wantAll(t, requests[2].news(), "Opened "+filepath.Join(root, "Tools.md")+" at line 9.")
	wantNone(t, last(requests).raw, "Wages", "Grudge")
	if opened.Path != "Tools.md" || opened.Range.Start.Line != 8 {
		t.Errorf("Obsidian was asked to open %+v", opened)
	}
}

func TestTheToolsSurviveASidecarsRestart(t *testing.T) {
	w, root := enabledVault(t, orchard)
	sidecar, c := w.serve(root), w.claude()
	// Tabs tell a sidecar's answer from one that mcp makes from the files.
	wantTab := func(path string) {
		t.Helper()
		obsidian := w.editor(root)
		turn := c.begin("is it "+path+"?", callOurs("getOpenEditors", object{}))
		obsidian.Answer(obsidian.Next("tabs", nil), []editor.Tab{{Path: path}})
		wantAll(t, c.finish(turn)[1].news(), filepath.Join(root, path))
	}
	wantTab("Plan.md")
	sidecar.signal(os.Kill) // which leaves its run file behind
	sidecar.wait()
	wantAll(t, c.prompt("and meanwhile?", callOurs("getBacklinks", object{"path": "Plan"}))[1].news(), "February is for")
	w.serve(root)
	wantTab("Pears.md")
}

func TestTheModelListsBrokenLinks(t *testing.T) {
	w, root := enabledVault(t, map[string]string{
		"Plan.md": "# Plan\n\nFill the [[Rain tnak]].\n", "Rain tank.md": "See the [[Plan]].\n", "Wages.md": "---\nprivate: true\n---\n[[Bribes]]\n",
	})
	w.serve(root)
	requests := w.claudePrint("what is broken?",
		callOurs("getDiagnostics", object{}), callOurs("getDiagnostics", object{"uri": filepath.Join(root, "Rain tank.md")}))
	wantAll(t, requests[1].news(), filepath.Join(root, "Plan.md")+":3:10", "Rain tnak", "Did you mean [[Rain tank]]?")
	wantAll(t, requests[2].news(), "No problems.")
	wantNone(t, last(requests).raw, "Wages", "Bribes")
}

func TestAnExpansionKeepsToItsDepthAndBudget(t *testing.T) {
	w, root := enabledVault(t, map[string]string{
		"Spring.md": "It feeds the [[Brook]].\n\n" + strings.Repeat("Cold 💧 water wells up. ", 100),
		"Brook.md":  "One step down, it joins the [[River]].\n",
		"River.md":  "Two steps down, it fills the [[Lake]].\n",
		"Lake.md":   "Three steps down, it drains to the [[Sea]].\n",
		"Sea.md":    "Four steps down, it is salt.\n",
	})
	w.serve(root)
	expand := func(depth, budget int) toolCall {
		return callOurs("getNoteExpanded", object{"path": "Spring", "depth": depth, "budget": budget})
	}
	// The measured replies come first, since the CLI adds words of its own to the fifth.
	requests := w.claudePrint("follow the water", expand(3, 200), expand(3, 1500), expand(2, 9000), expand(3, 9000))
	for i, budget := range []int{200, 1500} {
		reply := strings.TrimSpace(requests[i+1].news())
		wantAll(t, reply, "It feeds the", "[cut: ")
		if size := note.Units(reply); size > budget {
			t.Errorf("a budget of %d gave %d characters:\n%s", budget, size, reply)
		}
	}
	wantAll(t, requests[3].news(), "Two steps")
	wantNone(t, requests[3].news(), "Three steps")
	wantAll(t, requests[4].news(), "One step", "Two steps", "Three steps")
	wantNone(t, requests[4].news(), "Four steps")
}

// wantListed checks which notes a reply lists with a line number, and their order.
func wantListed(t *testing.T, r request, want string) {
	t.Helper()
	var names []string
	for _, match := range regexp.MustCompile(`(\w+)\.md:\d`).FindAllStringSubmatch(r.news(), -1) {
		names = append(names, match[1])
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("listed %q, want %q, in:\n%s", got, want, r.news())
	}
}

func TestSearchIsRankedAndListsArePaged(t *testing.T) {
	// Ties go by path, so the notes that must rank higher have the later names.
	w, root := enabledVault(t, map[string]string{
		"Autumn.md":  "Make jelly of each quince. [[Shed]]\n",
		"Baking.md":  "Serve with quince jelly. [[Shed]]\n",
		"Crops.md":   "## Quince\n\nIt crops late. [[Shed]]\n",
		"Pome.md":    "---\naliases: [Wild quince]\n---\nA hard fruit.\n",
		"Quinces.md": "A yellow fruit.\n",
		"Shed.md":    "It leaks.\n",
		"Wages.md":   "---\nprivate: true\n---\nPaid in quince jelly. [[Shed]]\n",
	})
	w.serve(root)
	requests := w.claudePrint("look it up",
		callOurs("searchNotes", object{"query": "QUINCE", "limit": 3}),
		callOurs("searchNotes", object{"query": "QUINCE", "limit": 3, "offset": 3}),
		callOurs("searchNotes", object{"query": "quince jelly"}),
		callOurs("searchNotes", object{"query": `"quince jelly"`}),
		callOurs("getBacklinks", object{"path": "Shed", "limit": 2}),
		callOurs("getBacklinks", object{"path": "Shed", "limit": 2, "offset": 2}))
	wantListed(t, requests[1], "Pome Quinces Crops")
	wantAll(t, requests[1].news(), "Notes found: 5", "2 more from offset 3.")
	wantListed(t, requests[2], "Autumn Baking")
	wantAll(t, requests[2].news(), "Notes found: 5")
	wantListed(t, requests[3], "Autumn Baking")
	wantListed(t, requests[4], "Baking")
	wantListed(t, requests[5], "Autumn Baking")
	wantAll(t, requests[5].news(), "3 notes link", "pass offset 2.")
	wantListed(t, requests[6], "Crops")
	wantAll(t, requests[6].news(), "3 notes link")
	wantNone(t, requests[2].news()+requests[6].news(), "offset")
}
