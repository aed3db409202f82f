//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

// The mounts exist only in the rig's own mount namespace.
func mount(t *testing.T, source, folder, kind string, flags uintptr, options string) {
	t.Helper()
	must(t, os.MkdirAll(folder, 0o700))
	must(t, syscall.Mount(source, folder, kind, flags, options))
	t.Cleanup(func() { _ = syscall.Unmount(folder, syscall.MNT_DETACH) })
}

// A diskFault makes a small disk refuse writes, until it is mended.
type diskFault struct {
	cause string
	begin func(t *testing.T, disk string) (mend func())
}

var diskFaults = []diskFault{
	{"no space left on device", func(t *testing.T, disk string) func() {
		ballast := filepath.Join(disk, ".ballast")
		if err := os.WriteFile(ballast, make([]byte, 4<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("the disk did not fill: %v", err)
		}
		return func() { must(t, os.Remove(ballast)) }
	}},
	{"read-only file system", func(t *testing.T, disk string) func() {
		mount(t, disk, disk, "", syscall.MS_BIND, "")
		must(t, syscall.Mount("", disk, "", syscall.MS_BIND|syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
		return func() { must(t, syscall.Mount("", disk, "", syscall.MS_BIND|syscall.MS_REMOUNT, "")) }
	}},
}

// onSmallDisks gives a home and a vault that each have a disk of 2 MB.
func onSmallDisks(t *testing.T) (w *world, root string) {
	w = withoutBus(newWorld(t))
	mount(t, "tmpfs", w.home, "tmpfs", 0, "size=2m")
	mount(t, "tmpfs", filepath.Join(w.home, "Vault"), "tmpfs", 0, "size=2m")
	root = linkedVault(w)
	sidecartest.Write(t, root, "Wages.md", "---\nprivate: true\n---\nThe picker earns 31 crowns.\n")
	return w.in(root), root
}

// longName makes each link so much longer that its note needs more room.
const longName = "New/A name that is a good deal longer than the old one.md"

// wantRefusal wants a command to fail with one line that holds the cause.
func wantRefusal(w *world, cause string, args ...string) {
	w.t.Helper()
	r := w.try(args...)
	if r.code != 2 || !strings.Contains(r.stderr, cause) || strings.Count(r.stderr, "\n") != 1 {
		w.t.Errorf("%q exited %d with %q", args, r.code, r.stderr)
	}
}

func wantAnswers(w *world, client *control.Client) {
	w.t.Helper()
	agent := live.Connect(w.t, client, "claude-code")
	defer agent.Close()
	var page struct{ Total int }
	if agent.Ask("getBacklinks", object{"path": "Target.md"}, &page); page.Total != 12 {
		w.t.Errorf("there are %d backlinks", page.Total)
	}
	wantAll(w.t, w.hook("PreToolUse", object{"tool_name": "Read", "tool_input": object{"file_path": "Wages.md"}}), "deny")
}

func TestAVaultThatCannotBeWrittenIsServedAndLosesNothing(t *testing.T) {
	for _, fault := range diskFaults {
		t.Run(fault.cause, func(t *testing.T) {
			w, root := onSmallDisks(t)
			w.serve(root)
			original := sidecartest.Files(t, root)
			agentTurn(w, root, `rm A.md`)
			mend := fault.begin(t, root)
			before := treeOf(t, root)

			wantRefusal(w, fault.cause, "move", "Target.md", longName)
			wantRefusal(w, fault.cause, "undo", "--yes")
			wantRefusal(w, fault.cause, "enable", root)
			wantAnswers(w, w.sidecar(root))
			wantTree(t, root, before)
			if left := journalOf(w); len(left) > 0 {
				t.Errorf("left behind: %q", left)
			}

			mend()
			w.run("undo", "--yes")
			wantNotes(t, root, original)
			w.run("move", "Target.md", longName)
			w.run("enable", root)
		})
	}
}

func TestAHomeThatCannotBeWrittenStopsNoAnswerAndLosesNothing(t *testing.T) {
	for _, fault := range diskFaults {
		t.Run(fault.cause, func(t *testing.T) {
			w, inHome := onSmallDisks(t)
			root, other := sidecartest.Vault(t, sidecartest.Files(t, inHome)), sidecartest.Vault(t, garden)
			w = w.in(root)
			w.run("enable", root)
			w.serve(root)
			client, original, stored := w.sidecar(root), sidecartest.Files(t, root), readFile(t, w.home, ".vaultlink/settings.json")
			mend := fault.begin(t, w.home)

			wantRefusal(w, fault.cause, "config", "private", "A.md")
			wantRefusal(w, fault.cause, "pause")
			wantRefusal(w, fault.cause, "move", "Target.md", longName)
			wantRefusal(w, fault.cause, "serve", other)
			wantRefusal(w, fault.cause, "enable", other)
			wantAnswers(w, client)
			wantAll(t, w.run("graph", other), ".md")
			agentTurn(w, root, `rm A.md`)
			wantRefusal(w, fault.cause, "changes")
			stays := live.Connect(t, client, "claude-code")
			defer stays.Close()
			wantAll(t, readFile(t, w.home, ".vaultlink/settings.json"), stored)

			mend()
			await(t, "the run file to count the agent", func() bool { return w.sidecar(root).Status.Agents == 1 })
			w.run("undo", "--yes")
			wantNotes(t, root, original)
			for path := range treeOf(t, w.home) {
				if strings.TrimRight(path, "0123456789") != path {
					t.Errorf("the draft %s was left", path)
				}
			}
		})
	}
}

// The machine's clock is not ours to set, so the files bear the marks of a jump.
func TestFileTimesFarInThePastAndFutureChangeNoAnswer(t *testing.T) {
	for _, watch := range []string{"events", "sweep"} {
		t.Run(watch, func(t *testing.T) {
			w, root := onSmallDisks(t)
			w.run("config", "watch", watch)
			w.serve(root)
			agent := live.Connect(t, w.sidecar(root), "claude-code")
			for _, year := range []int{2500, 1970, 1601, 9999, 2038} {
				for _, word := range []string{"first", "again"} { // of one size, at one time
					text := fmt.Sprint(word, " ", year)
					agentTurn(w, root, fmt.Sprintf("echo %s >A.md; touch -d %d-01-01 A.md .", text, year))
					var note struct{ Text string }
					agent.Ask("getNoteExpanded", object{"path": "A.md"}, &note)
					wantAll(t, note.Text, text)
				}
			}
			// The turns were recorded while the clock was ahead, and it has been set right.
			spawn(t, w.command("sh", "-c", "touch -d 2500-01-01 ~/.vaultlink/history/*/*")).succeed()
			if turns := turnsOf(w, root); len(turns) != 10 {
				t.Errorf("%d of 10 turns are left", len(turns))
			}
			w.run("undo", "--yes")
			wantAll(t, readFile(t, root, "A.md"), "first 2038")
		})
	}
}
