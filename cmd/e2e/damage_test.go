//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"

	"vaultlink/sidecar/sidecartest"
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

func TestBreaksBesideAMoveOrByAnUndoAreTold(t *testing.T) {
	w, root := enabledVault(t, map[string]string{
		"a/Index.md": "[[Note]] [[Guide#See Soil]]", "b/Note.md": "meant", "Guide.md": "# See [[Soil]]\n", "Soil.md": "Clay.",
		"c/Bed.md": "[p](../d/Pond.md)", "d/Pond.md": "Frogs.",
	})
	w.serve(root)
	requests := w.claudePrint("rearrange",
		callBash("echo new > a/Note.md; "+binary+" move a/Note.md a/Other.md"),
		callBash(binary+" move Soil.md Earth.md"),
		callBash("mkdir -p x/y; mv c/Bed.md d/Pond.md x/y"))
	wantAll(t, requests[1].news(), "broke 1 link ", "Links to b/Note.md now lead to a/Other.md", "a/Index.md:1 [[Other]]")
	wantAll(t, requests[2].news(), "broke 1 link ", "[[Guide#See Soil]]")
	wantAll(t, requests[3].news(), "broke 1 link ", "and notes that link to it moved too")

	w.claudePrint("add one", callBash("echo Reeds. > Marsh.md"))
	sidecartest.Write(t, root, "Map.md", "[[Marsh]]")
	requests = w.claudePrint("take it back", callBash(binary+" undo --yes"))
	wantAll(t, requests[1].news(), "Marsh.md is gone", "Map.md:1 [[Marsh]]")
}

func TestAHeadingLostBesideAMendIsTold(t *testing.T) {
	w, root := enabledVault(t, garden)
	w.serve(root)
	requests := w.claudePrint("rename", callBash("mv Plan.md Scheme.md; sed -i s/Risks/Dangers/ Scheme.md; "+binary+" move Plan.md Scheme.md"))
	wantAll(t, requests[1].news(), "broke 1 link ", `"Risks" is gone from Scheme.md`, "Index.md:1 [[Scheme#Risks]]")
}
