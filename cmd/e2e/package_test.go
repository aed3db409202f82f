//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/sidecartest"
)

// TestTheMainJob is a new user's first ten minutes. The packages are tested with it.
func TestTheMainJob(t *testing.T) {
	w, root := withoutBus(newWorld(t)), sidecartest.Vault(t, map[string]string{
		"Plan.md": "# Plan\n\nWater the beds.\n![[Tank#Size]]\n",
		"Tank.md": "# Size\n\nIt holds 900 litres.\n",
		"Pump.md": "The pump needs 12 volts.\n",
	})
	w.run("enable", root)
	tray := w.start()
	await(t, "the vault to be ready", func() bool { return w.sidecar(root).Status.State == control.StateReady })
	examination := w.run("doctor")
	wantAll(t, examination, "ok    handshake", "ok    Obsidian plugin", "ok    Claude Code plugin", "ok    agent")

	w.run("select", filepath.Join(root, "Plan.md"), "--lines", "3-4")
	c := w.claudeByLine(strings.TrimSpace(w.run("launch-line", root)), root)
	c.expect("2 lines")
	wantAll(t, c.prompt("will [[Pump]] do?")[0].history(), "Water the beds.", "900 litres", "12 volts")

	w.run("uninstall", "--history")
	tray.succeed()
	for _, path := range []string{".vaultlink", ".vcoder", ".claude/ide", ".claude/skills"} {
		wantAbsent(t, w.home, path)
	}
	wantAbsent(t, root, ".obsidian/plugins")
	wantAbsent(t, root, ".obsidian/community-plugins.json")
}

func TestReplacingTheBinaryUnderARunningTrayLosesNothing(t *testing.T) {
	w, root := withoutBus(newWorld(t)), sidecartest.Vault(t, map[string]string{"A.md": "text\n"})
	program := installIn(t, "bin")
	w.run("enable", root)
	w.run("config", "--vault", root, "private", "Diary/**")
	tray := spawn(t, w.command(program))
	await(t, "the vault to be ready", func() bool { return w.sidecar(root).Status.State == control.StateReady })
	before := w.sidecar(root).Status

	must(t, os.Rename(program, program+".old"))
	must(t, os.Rename(installIn(t, "new"), program))
	must(t, os.Remove(program+".old"))
	must(t, syscall.Kill(before.PID, syscall.SIGKILL))
	await(t, "a sidecar of the new binary", func() bool {
		now := w.sidecar(root).Status
		return now.PID != before.PID && now.Port == before.Port && now.State == control.StateReady
	})
	wantAll(t, w.run("config", "--vault", root, "private"), "Diary/**")
	wantAll(t, spawn(t, w.command(program, "doctor")).succeed(), "ok    Claude Code plugin", "ok    handshake")
	if !tray.running() {
		t.Error("the tray has ended")
	}
}
