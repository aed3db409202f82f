//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestObsidiansCommandsMenusAndStatusBar(t *testing.T) {
	o := newObsidian(t, gardenVault)
	o.do("run", "send-file")
	o.expect(".notice", "Open a note first")
	agent := o.agent()
	o.expect(".vaultlink-status", "1 agent")
	mentioned := func(path, lines string) {
		t.Helper()
		if got, want := string(agent.Next("at_mentioned")), `{"filePath":"`+filepath.Join(o.root, path)+`"`+lines+"}"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	o.do("open", "Plan.md")
	o.do("select", "[[Beds]].\n\nWater at dusk.\n")
	o.do("run", "send-selection")
	mentioned("Plan.md", `,"lineStart":2,"lineEnd":4`)
	o.do("run", "send-file")
	mentioned("Plan.md", "")
	o.do("editorMenu")
	o.click(".menu-item")
	mentioned("Plan.md", `,"lineStart":2,"lineEnd":4`)
	o.do("fileMenu", "Beds.md")
	o.click(".menu-item")
	mentioned("Beds.md", "")

	o.click(".vaultlink-status")
	o.expect(".notice", "Launch line copied")
	if got, want := o.eval("navigator.clipboard.readText()"), strings.TrimSpace(o.w.run("launch-line", o.root)); got != want {
		t.Errorf("the clipboard holds %q, want %q", got, want)
	}
	o.do("run", "preview")
	o.expect(".vaultlink-preview", "Four raised beds")
	wantAll(t, o.texts(".vaultlink-preview"), "[[Beds]].\n\nWater at dusk.")
	o.do("run", "pause")
	o.expect(".vaultlink-status", "paused")
	o.do("run", "pause")
	o.expect(".vaultlink-status", "1 agent")
}

func TestObsidiansSettingsTabEditsTheSidecarsSettings(t *testing.T) {
	o := newObsidian(t, gardenVault)
	stored := func(key, want string) {
		t.Helper()
		await(t, key+" to be "+want, func() bool { return strings.TrimSpace(o.w.run("config", "--vault", o.root, key)) == want })
	}
	o.w.run("config", "cap-embed", "1234")
	o.do("openSettings")
	o.until(`document.querySelector('[data-name="Cap embed"] input')?.value === "1234"`)

	o.click(`[data-name="Sharing"] input`)
	stored("sharing", "off")
	o.click(`[data-name="Private"] textarea`)
	o.press("Journal/**" + kb.Tab)
	stored("private", "Journal/**")
	o.eval(`document.querySelector('[data-name="Diff layout"] select').focus()`)
	o.press("s")
	stored("diff-layout", "split")
	o.click(`[data-name="Cap embed"] input`)
	o.press(kb.End + "x" + kb.Tab)
	o.expect(`[data-name="Cap embed"] .mod-warning`, "no whole number")
	stored("cap-embed", "1234")
	o.click(`[data-name="Private"] textarea`)
	o.press(kb.End + "/*.md")
	o.do("hideSettings")
	stored("private", "Journal/**/*.md")

	if kept, err := os.ReadDir(filepath.Join(o.root, ".obsidian")); err != nil || len(kept) != 1 {
		t.Errorf("the vault's configuration folder now holds %v, %v", kept, err)
	}
}

func TestObsidiansChangesViewShowsAndRevertsATurn(t *testing.T) {
	o := newObsidian(t, gardenVault)
	o.w.run("enable", o.root)
	o.w.in(o.root).claudePrint("tidy the garden", callBash("sed -i s/Four/Six/ Beds.md && rm Windows.md && echo new > New.md"))
	must(t, o.w.sidecar(o.root).Call(t.Context(), "open-changes", nil, nil))
	o.expect(".vaultlink-turn", "tidy the garden")
	wantAll(t, o.texts(".vaultlink-turn summary"), "Beds.mdedited", "New.mdcreated", "Windows.mddeleted")

	o.click(".vaultlink-turn summary")
	o.expect(".vaultlink-turn .cm-changedText", "Six")
	o.expect(".vaultlink-turn .cm-deletedText", "Four")
	o.click(".vaultlink-revert-file")
	o.expect(".modal li", "Beds.md")
	wantAll(t, readFile(t, o.root, "Beds.md"), "Six")
	o.click(".modal .mod-warning")
	o.expect(".notice", "Reverted")
	o.wantNote("Beds.md", gardenVault["Beds.md"])
	o.wantNote("New.md", "new\n")

	o.click(".vaultlink-turn:nth-child(2) .vaultlink-revert-turn")
	o.click(".modal .mod-warning")
	o.expect(".notice", "Windows.md")
	o.wantNote("Windows.md", gardenVault["Windows.md"])
	wantAbsent(t, o.root, "New.md")
}
