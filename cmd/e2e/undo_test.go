//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	claudeplugin "vaultlink/assets/claude-plugin"
	"vaultlink/sidecar/sidecartest"
)

var garden = map[string]string{
	"Plan.md":   "\ufeff# Plan\r\n\r\n## Risks\r\nFrost.\r\n",
	"Seeds.md":  "Beans and peas.\n",
	"Soil.md":   "Clay.",
	"Index.md":  "[[Plan#Risks]]\n[[Seeds]]\n[[Soil]]\n",
	"Ledger.md": "---\nprivate: true\n---\n[[Soil]] cost a lot.\n",
}

// notesOf leaves out the settings that the agent may write in its folder.
func notesOf(t *testing.T, root string) map[string]string {
	files := sidecartest.Files(t, root)
	for path := range files {
		if strings.HasPrefix(path, ".") {
			delete(files, path)
		}
	}
	return files
}

func wantNotes(t *testing.T, root string, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, notesOf(t, root)); diff != "" {
		t.Fatal(diff)
	}
}

func TestAFailedCommandsBreaksAreToldAndOneUndoRestoresThem(t *testing.T) {
	w, root := enabledVault(t, garden)
	sidecar := w.serve(root)
	requests := w.claudePrint("tidy up",
		callBash("sed -i s/Risks/Dangers/ Plan.md; mkdir Old; mv Seeds.md Old/Packets.md; rm Soil.md; exit 1"), callBash("true"))
	wantAll(t, requests[1].news(), "Exit code 1", "broke 4 links", "1 link in or to private notes",
		`"Risks" in Plan.md is now "Dangers"`, "Index.md:1 [[Plan#Risks]]",
		"Seeds.md moved to Old/Packets.md", "Index.md:2 [[Seeds]]", "Soil.md is gone", "Index.md:3 [[Soil]]")
	wantNone(t, requests[2].news(), "broke")
	wantNone(t, last(requests).raw, "Ledger")
	wantAll(t, w.run("changes"), "Turn 1", "tidy up", "edited   Plan.md", "moved    Seeds.md -> Old/Packets.md", "deleted  Soil.md")
	damaged := notesOf(t, root)

	for _, answer := range []string{"", "n\n"} {
		ask := w.command(binary, "undo")
		ask.Stdin = strings.NewReader(answer)
		said, err := ask.CombinedOutput()
		if wantAll(t, string(said), "Soil.md: restore", "othing was undone"); (err == nil) == (answer == "") {
			t.Errorf("the answer %q gave %v", answer, err)
		}
		wantNotes(t, root, damaged)
	}
	term := w.terminal(binary, "undo")
	term.expect("Go ahead?")
	term.press("y", "Enter")
	await(t, "the undo", func() bool { return strings.Contains(w.run("changes"), "undo of turn 1") })
	wantNotes(t, root, garden)

	sidecar.signal(syscall.SIGKILL)
	sidecar.wait()
	w.run("undo", "--yes")
	wantNotes(t, root, damaged)
}

func TestAnAgentsOwnUndoNamesNoPrivateNote(t *testing.T) {
	w, root := enabledVault(t, garden)
	w.serve(root)
	// Reversed, so that the screening of a command's output cannot be what hides it.
	requests := w.claudePrint("clear out", callBash("rm L*.md Seeds.md"),
		callBash("("+binary+" changes; "+binary+" changes --json; "+binary+" undo --yes) | rev"))
	wantAll(t, requests[2].news(), "dm.sdeeS", "1 :deman ton")
	wantNone(t, last(requests).raw, "regdeL", "Ledger")
	wantNotes(t, root, garden)
}

func TestAnInterruptedCommandIsUndoneOnlyByName(t *testing.T) {
	w, root := enabledVault(t, garden)
	w.serve(root)
	c := w.claudeIn(root, "--allowedTools", "Bash")
	c.begin("dig", callBash("rm Soil.md; tail -f /dev/null"))
	await(t, "the command to run", func() bool {
		_, err := os.Stat(filepath.Join(root, "Soil.md"))
		return err != nil
	})
	c.press("Escape")
	c.expect("What should Claude do instead")
	wantAll(t, c.prompt("what now")[0].news(), "Soil.md is gone", "may be the user's own")
	wantAll(t, w.run("changes"), "Soil.md  (uncertain)")
	wantAll(t, w.run("undo", "--yes"), "Nothing in turn 1", "name the file")
	w.run("undo", "1", "Soil.md", "--yes")
	wantNotes(t, root, garden)
}

func TestAToolsMoveIsUndoneWithTheRestOfItsTurn(t *testing.T) {
	w, root := enabledVault(t, garden)
	w.serve(root)
	m := newModel(t)
	turn := m.script("tidy up", callBash("rm Soil.md"), callOurs("moveNote", object{"from": "Seeds.md", "to": "Packets.md"}),
		callOurs("renameHeading", object{"path": "Plan.md", "from": "Risks", "to": "Dangers"}), callBash("echo more >> Packets.md"))
	w.claudeCommand(m, "-p", "tidy up", "--permission-mode", "acceptEdits", "--allowedTools",
		"Bash,"+claudeplugin.ToolPrefix+"moveNote,"+claudeplugin.ToolPrefix+"renameHeading")
	for _, request := range turn.seen()[2:] {
		wantNone(t, request.news(), "broke")
	}
	wantAll(t, readFile(t, root, "Index.md"), "[[Plan#Dangers]]", "[[Packets]]")
	w.run("undo", "--yes")
	wantNotes(t, root, garden)
}
