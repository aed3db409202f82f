//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"
)

func TestAnEditsBreakIsTold(t *testing.T) {
	w, root := enabledVault(t, garden)
	w.serve(root)
	plan := filepath.Join(root, "Plan.md")
	requests := w.claudePrint("reword", callRead(plan), callEdit(plan, "Risks", "Dangers"), callWrite(filepath.Join(root, "New.md"), "new"))
	wantAll(t, requests[2].news(), `"Risks" in Plan.md is now "Dangers"`)
	wantNone(t, requests[3].news(), "broke")
	w.run("undo", "--yes")
	wantNotes(t, root, garden)
}

func TestASubagentIsToldOfItsBreak(t *testing.T) {
	w, root := enabledVault(t, garden)
	w.serve(root)
	c := w.claudeIn(root, "--allowedTools", "Bash")
	subagent := c.model.script("weed the beds", callBash("rm Seeds.md"))
	c.begin("delegate", callTool("Agent", object{"description": "weed", "prompt": "weed the beds", "run_in_background": true}))
	await(t, "the subagent to end", subagent.ended)
	wantAll(t, subagent.seen()[1].news(), "Seeds.md is gone")
	w.run("undo", "--yes")
	wantNotes(t, root, garden)
}
