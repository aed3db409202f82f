//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"vaultlink/graph/note"
	"vaultlink/sidecar/editor/editortest"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

var gardenVault = map[string]string{
	"Plan.md": "# Plan\n\nSow 😀 the **early** beans in [[Beds]].\n\nWater at dusk.\n\n" +
		"| Crop | Note |\n|---|---|\n| Peas | tall \\| thin, tall |\n\nThe end.\n",
	"Beds.md":    "Four raised beds face south.\n",
	"Windows.md": "\ufeffone\r\ntwo\r\nthree\r\n",
}

// awaitSelection waits for the sidecar to hold a selection, written as `Note.md 2:0-2:3 text`.
func (o *obsidian) awaitSelection(agent *live.Agent, want string) {
	o.t.Helper()
	var got string
	if !within(patience/3, func() bool {
		var s struct {
			FilePath, Text string
			Selection      note.Range
		}
		agent.Ask("getCurrentSelection", nil, &s)
		start, end := s.Selection.Start, s.Selection.End
		got = strings.TrimSpace(fmt.Sprintf("%s %d:%d-%d:%d %s", filepath.Base(s.FilePath), start.Line, start.Character, end.Line, end.Character, s.Text))
		return got == want
	}) {
		o.t.Fatalf("the selection is %q, want %q", got, want)
	}
}

func answerOf(t *testing.T, agent *live.Agent, tool string, arguments any) string {
	t.Helper()
	blocks, err := agent.Call(tool, arguments)
	must(t, err)
	return blocks[0]
}

// keepsSelection has the plugin send all that is pending, by way of the tab list, and checks again.
func (o *obsidian) keepsSelection(agent *live.Agent, want string) {
	o.t.Helper()
	answerOf(o.t, agent, "getOpenEditors", nil)
	o.awaitSelection(agent, want)
}

func TestObsidianReportsTheSelectionWhileEditing(t *testing.T) {
	o := newObsidian(t, gardenVault)
	agent := o.agent()
	o.do("open", "Plan.md")
	o.awaitSelection(agent, "Plan.md 0:0-0:0")
	o.do("select", "beans in [[Beds]]")
	o.awaitSelection(agent, "Plan.md 2:21-2:38 beans in [[Beds]]")
	for !strings.Contains(string(agent.Next("selection_changed")), "Four raised beds") {
		t.Log("an earlier selection came first")
	}

	o.do("focusTerminal")
	o.keepsSelection(agent, "Plan.md 2:21-2:38 beans in [[Beds]]")
	o.click(".markdown-source-view .cm-line:nth-child(5)")
	o.awaitSelection(agent, "Plan.md 4:14-4:14")

	o.do("selectIn", "tr:nth-child(2) td:nth-child(2) .cm-editor", ", tall")
	o.awaitSelection(agent, "Plan.md 8:21-8:27 , tall")
	o.do("selectIn", "tr:nth-child(1) td:nth-child(1) .cm-editor", "Crop")
	o.do("focusTerminal")
	o.keepsSelection(agent, "Plan.md 6:2-6:6 Crop")
	wantNone(t, answerOf(t, agent, "getOpenEditors", nil), `"isDirty":true`)

	o.do("open", "Windows.md")
	o.do("select", "two\nthree")
	o.awaitSelection(agent, "Windows.md 1:0-2:5 two\nthree")
	wantNone(t, answerOf(t, agent, "getOpenEditors", nil), `"isDirty":true`)

	o.eval(`user.app.workspace.detachLeavesOfType("markdown")`)
	o.awaitSelection(agent, ". 0:0-0:0")
}

func TestObsidianReportsTheSelectionWhileReadingAndInPopOuts(t *testing.T) {
	o := newObsidian(t, gardenVault)
	agent := o.agent()
	o.do("open", "Plan.md", "preview")
	o.do("selectRendered", "at dusk", "at dusk")
	o.awaitSelection(agent, "Plan.md 4:6-4:13 at dusk")
	o.do("selectRendered", "early beans", "Water")
	o.awaitSelection(agent, "Plan.md 2:0-4:14 Sow 😀 the **early** beans in [[Beds]].\n\nWater at dusk.")
	o.do("focusTerminal")
	o.keepsSelection(agent, "Plan.md 2:0-4:14 Sow 😀 the **early** beans in [[Beds]].\n\nWater at dusk.")
	o.click(".markdown-reading-view p")
	o.awaitSelection(agent, "Plan.md 0:0-0:0")

	o.do("open", "Beds.md", "source", "window")
	o.do("select", "raised")
	o.awaitSelection(agent, "Beds.md 0:5-0:11 raised")
	o.do("open", "Windows.md", "preview", "window")
	o.do("selectRendered", "three", "three")
	o.awaitSelection(agent, "Windows.md 2:0-2:5 three")
}

func TestObsidianReportsTabsAndUnsavedText(t *testing.T) {
	o := newObsidian(t, gardenVault)
	agent, beds := o.agent(), object{"filePath": "Beds.md"}
	o.do("open", "Beds.md")
	o.do("restoreTab", "markdown", "Windows.md")
	o.do("restoreTab", "backlink", "Plan.md")
	o.do("select", "Four")
	o.press("Nine")
	tabs := answerOf(t, agent, "getOpenEditors", nil)
	wantAll(t, tabs, `"isActive":true,"label":"Beds.md","languageId":"markdown","isDirty":true`, `"isActive":false,"label":"Windows.md"`)
	wantNone(t, tabs, "Plan.md")
	wantAll(t, answerOf(t, agent, "getNoteExpanded", object{"path": "Plan.md"}), "Nine raised beds")
	wantAll(t, answerOf(t, agent, "checkDocumentDirty", beds), `"isDirty":true`)
	o.wantNote("Beds.md", gardenVault["Beds.md"])

	wantAll(t, answerOf(t, agent, "saveDocument", beds), `"saved":true`)
	o.wantNote("Beds.md", "Nine raised beds face south.\n")
	wantAll(t, answerOf(t, agent, "checkDocumentDirty", beds), `"isDirty":false`)
	wantAll(t, answerOf(t, agent, "saveDocument", beds), `"saved":false`)

	answerOf(t, agent, "openFile", object{"filePath": "Plan.md", "makeFrontmost": false})
	wantAll(t, answerOf(t, agent, "getOpenEditors", nil), `"isActive":true,"label":"Beds.md"`, `"isActive":false,"label":"Plan.md"`)
	answerOf(t, agent, "openFile", object{"filePath": "Plan.md", "startText": "Water", "endText": "dusk"})
	o.awaitSelection(agent, "Plan.md 4:0-4:13 Water at dusk")
	o.do("select", "dusk") // the user is at work in this note
	answerOf(t, agent, "openFile", object{"filePath": "Plan.md", "startLine": 1, "endLine": 5})
	o.press("x")
	wantAll(t, o.eval("user.note().getViewData()"), gardenVault["Plan.md"])

	var links json.RawMessage
	o.eval(`user.app.metadataCache.resolvedLinks = {"Plan.md": {"Beds.md": 1}}`)
	must(t, o.w.sidecar(o.root).Call(t.Context(), "obsidian-links", nil, &links))
	wantAll(t, string(links), `{"Plan.md":{"Beds.md":1}}`)
}

func TestObsidianReconnectsWithItsSelectionAndUnsavedText(t *testing.T) {
	o := newObsidian(t, gardenVault)
	o.do("open", "Beds.md")
	o.sidecar.signal(os.Kill) // which leaves its run file behind
	o.expect(".vaultlink-status", "off")
	o.do("select", "Four")
	o.press("Nine")
	o.do("select", "Nine raised")
	o.w.serve(o.root)
	agent := o.agent()
	o.awaitSelection(agent, "Beds.md 0:0-0:11 Nine raised")
	wantAll(t, answerOf(t, agent, "getNoteExpanded", object{"path": "Beds.md"}), "Nine raised beds")

	token := o.w.sidecar(o.root).Token
	o.do("run", "restart")
	<-agent.Ended()
	await(t, "the editor to be back", func() bool { now := o.w.sidecar(o.root); return now.Token != token && now.Status.Editor })
	o.awaitSelection(o.agent(), "Beds.md 0:0-0:11 Nine raised")
}

func TestAReplacedObsidianComesBackWhenTheUserTurnsToIt(t *testing.T) {
	o := newObsidian(t, nil)
	client := o.w.sidecar(o.root)
	other := editortest.Connect(t, client.Status.Port, client.Token)
	o.expect(".vaultlink-status", "off")
	o.eval(`window.dispatchEvent(new Event("focus"))`)
	wantAll(t, other.Ended().Error(), "took over")
	o.expect(".vaultlink-status", "no agent")
}

func TestObsidianFindsItsVaultUnderAnotherName(t *testing.T) {
	o := newObsidian(t, nil)
	o.do("disablePlugin")
	o.expect(".vaultlink-status", "off")
	await(t, "the editor to go", func() bool { return !o.w.sidecar(o.root).Status.Editor })
	alias, run := filepath.Join(o.w.home, "alias"), filepath.Join(o.w.home, ".vaultlink", "run")
	must(t, os.Symlink(o.root, alias))
	ours := settings.VaultID(o.root) + ".json"
	sidecartest.Write(t, run, ours, strings.ReplaceAll(readFile(t, run, ours), o.root, alias))
	sidecartest.Write(t, run, "0.json", "{half")
	o.do("enablePlugin")
	o.expect(".vaultlink-status", "no agent")
}

func TestObsidianFindsItsVaultThroughTheDocumentPortal(t *testing.T) {
	o := newObsidian(t, nil)
	o.do("disablePlugin")
	await(t, "the editor to go", func() bool { return !o.w.sidecar(o.root).Status.Editor })
	// A namesake whose run file is read first, and which leads nowhere.
	namesake, run := filepath.Join(o.w.home, filepath.Base(o.root)), filepath.Join(o.w.home, ".vaultlink", "run")
	must(t, os.Mkdir(namesake, 0o755))
	sidecartest.Write(t, run, "0.json", fmt.Sprintf(`{"path":%q,"port":%d,"token":"wrong"}`, namesake, o.w.sidecar(o.root).Status.Port))
	o.do("moveVault", "/run/flatpak/doc/4c2b"+o.root)
	o.do("enablePlugin")
	o.expect(".vaultlink-status", "no agent")
}

func TestAKeystrokeInObsidianCostsTheNoteAtMost(t *testing.T) {
	long := strings.Repeat("A line of a very long note, with little to say.\n", 22000)
	o := newObsidian(t, map[string]string{"Long.md": long, "Other.md": long})
	agent := o.agent()
	o.do("open", "Other.md")
	o.do("open", "Long.md")
	o.do("select", "A")
	sent := func(keys, wantSelection string) int {
		answerOf(t, agent, "getOpenEditors", nil)
		o.eval("user.sentSizes.length = 0")
		o.press(keys)
		o.keepsSelection(agent, wantSelection)
		total, err := strconv.Atoi(o.eval("user.sentSizes.reduce((a, b) => a + b)"))
		must(t, err)
		return total
	}
	if size := sent("B", "Long.md 0:1-0:1"); size < len(long) || size > len(long)*11/10 {
		t.Errorf("a letter sent %d bytes for a note of %d", size, len(long))
	}
	if size := sent(kb.ArrowRight, "Long.md 0:2-0:2"); size > 1000 {
		t.Errorf("a move of the cursor sent %d bytes", size)
	}
}
