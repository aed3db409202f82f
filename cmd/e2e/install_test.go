//go:build e2e

package e2e

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"vaultlink/sidecar/sidecartest"
)

// oddFolders mean something to a desktop entry, a unit file or its template.
var oddFolders = []string{"My Apps", "100% $HOME {{Name}} a=b é", "it's \"q\" `x` \\ $(y)"}

// installIn copies the binary to a new folder of that name.
func installIn(t *testing.T, folder string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), folder, "vaultlink")
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	// A write from this process could be open in a child at the moment of exec.
	spawn(t, newWorld(t).command(need(t, "cp"), binary, path)).succeed()
	return path
}

func wantAbsent(t *testing.T, path ...string) {
	t.Helper()
	if _, err := os.Lstat(filepath.Join(path...)); err == nil {
		t.Errorf("%s was left", filepath.Join(path...))
	}
}

func TestEnableWithNoTrayStartsNothingAndSaysSo(t *testing.T) {
	w, root := withoutBus(newWorld(t)), sidecartest.Vault(t, nil)
	link := filepath.Join(w.home, "link")
	must(t, os.Symlink(root, link))
	wantAll(t, w.run("enable", link), "Enabled "+root, "Obsidian plugin", "Claude Code plugin", "nothing was started")
	wantAbsent(t, w.home, ".claude/ide")

	examination := w.try("doctor")
	wantAll(t, examination.stdout, "FAIL  sidecar: it is not running")
	if examination.code != 1 {
		t.Errorf("doctor exited %d", examination.code)
	}
	must(t, os.RemoveAll(root))
	wantAll(t, w.run("disable", root), "Disabled "+root)
	wantAll(t, w.try("disable", root+"2").stderr, "there is no folder")
}

func TestTheDesktopStartsTheAutostartEntryFromAnyFolder(t *testing.T) {
	for _, folder := range oddFolders {
		w, program := newWorld(t), installIn(t, folder)
		wantAll(t, spawn(t, w.command(program, "autostart", "on")).succeed(), "is on")
		entry := filepath.Join(w.home, ".config/autostart/vaultlink.desktop")
		spawn(t, w.command(need(t, "desktop-file-validate"), entry)).succeed()

		must(t, os.Remove(program))
		must(t, os.WriteFile(program, []byte("#!/bin/sh\nprintf '%s:%s' \"$0\" $# >\"$HOME/started\"\n"), 0o755))
		spawn(t, w.command(need(t, "gio"), "launch", entry)).succeed()
		await(t, "the entry to start "+program, func() bool {
			started, _ := os.ReadFile(filepath.Join(w.home, "started"))
			return string(started) == program+":0"
		})
		wantAll(t, w.run("autostart", "off"), "is off")
		wantAbsent(t, w.home, ".config")
	}
}

func TestAnInstallKilledAtAnyPointLosesAndLeavesNothing(t *testing.T) {
	const list = "[\n  \"other\"\n]"
	w, root := withoutBus(newWorld(t)), sidecartest.Vault(t, map[string]string{".obsidian/community-plugins.json": list})
	started := time.Now()
	w.run("enable", root)
	span, random := time.Since(started)/2, rand.New(rand.NewPCG(1, 2))
	for range 60 {
		change := w.start([]string{"enable", "disable"}[random.IntN(2)], root)
		time.Sleep(time.Duration(random.Int64N(int64(min(span, 30*time.Millisecond)))))
		change.signal(os.Kill)
		change.wait()
		if now := readFile(t, root, ".obsidian/community-plugins.json"); now != list && now != "[\n  \"other\",\n  \"vaultlink\"\n]" {
			t.Fatalf("the list is %q", now)
		}
	}
	w.run("uninstall")
	config, _ := filepath.Glob(filepath.Join(root, ".obsidian/*"))
	home, _ := filepath.Glob(filepath.Join(w.home, "*"))
	if len(config) != 2 || len(home) != 0 || readFile(t, root, ".obsidian/community-plugins.json") != list {
		t.Errorf("left: %q %q", config, home)
	}
}

func TestDoctorLooksForThePanelAndTheClipboard(t *testing.T) {
	d := newDesktop(newWorld(t))
	wantAll(t, d.with("DISPLAY=:999").try("doctor").stdout, "ok    tray host", "ok    clipboard")
	d.stopPanel()
	wantAll(t, d.try("doctor").stdout, "no panel shows tray icons", "there is no display")
	wantAll(t, withoutBus(d.world).with("PATH="+d.tmp).try("doctor").stdout, "there is no session bus", "install wl-clipboard or xclip")
}
