//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	claudeplugin "vaultlink/assets/claude-plugin"
	"vaultlink/sidecar/screen"
	"vaultlink/sidecar/sidecartest"
)

// wantPlugin checks whether a new conversation has the hooks, the tools and their instructions.
func (w *world) wantPlugin(when string, want bool) {
	w.t.Helper()
	requests := w.claudePrint("about [[Pears]]", callOurs("getBacklinks", object{"path": "Plan"}), callRead(filepath.Join(w.dir, "Wages.md")))
	for _, sign := range []string{
		"The user's Obsidian vault", claudeplugin.ToolPrefix + "searchNotes", "Pears ripen", "February is for", "keeps this note private",
	} {
		if strings.Contains(last(requests).raw, sign) != want {
			w.t.Errorf("%s, want %q in the request: %v", when, sign, want)
		}
	}
}

func TestThePluginIsMendedAfterTheProgramMoves(t *testing.T) {
	root := sidecartest.Vault(t, orchard)
	w, program := withoutBus(newWorld(t)).in(root), installIn(t, "Downloads")
	spawn(t, w.command(program, "enable", root)).succeed()
	move := func(name string) {
		moved := filepath.Join(w.home, name)
		must(t, os.Rename(program, moved))
		program = moved
	}
	move("first")
	w.wantPlugin("after a move", false)
	spawn(t, w.command(program, "enable", root)).succeed()
	w.wantPlugin("after enable", true)

	move("second")
	spawn(t, w.command(program))
	folder := filepath.Join(w.home, ".claude", "skills", claudeplugin.Name)
	for name, want := range claudeplugin.Files(program) {
		await(t, "the tray to mend "+name, func() bool { return readFile(t, folder, name) == string(want) })
	}
	w.wantPlugin("after the tray's start", true)
}

func TestThePluginGoesWithTheLastDisableOrWithUninstall(t *testing.T) {
	w, root := enabledVault(t, orchard)
	other := sidecartest.Vault(t, nil)
	w.run("enable", other)
	w.run("disable", other)
	w.wantPlugin("with one vault left", true)
	// A plugin that stayed behind would show by refusing the private note.
	w.run("disable", root)
	w.wantPlugin("after the last disable", false)
	w.run("enable", root)
	withoutBus(w).run("uninstall")
	w.wantPlugin("after uninstall", false)
}

func TestTheLaunchLinePairsARepositoryWithAVault(t *testing.T) {
	w, root := enabledVault(t, orchard)
	w.serve(root)
	repository := filepath.Join(w.home, "code")
	sidecartest.Write(t, repository, "main.go", "package main\n")
	w = w.in(repository)
	line := strings.TrimSpace(w.run("launch-line", root, "--here"))
	requests := w.claudeByLine(line+" --permission-mode manual --allowedTools Bash,Read", root).prompt("about [[Pears]]",
		callBash("ls"), callOurs("searchNotes", object{"query": "ladder"}),
		callBash("grep -r -e crowns -e saw "+root), callRead(filepath.Join(root, "Wages.md")))
	wantAll(t, requests[0].news(), "Pears ripen")
	wantAll(t, requests[1].news(), "main.go")
	wantAll(t, requests[2].news(), filepath.Join(root, "Tools.md"))
	wantAll(t, requests[3].news(), screen.Marker, "bow saw is blunt")
	wantAll(t, requests[4].news(), "keeps this note private")
	wantNone(t, last(requests).raw, orchardSecrets...)
}
