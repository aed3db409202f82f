//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const unitFile = ".config/systemd/user/vaultlink.service"

// mockSystemctl logs its arguments, and is all that there is on PATH.
const mockSystemctl = `#!/bin/sh
echo "$*" >>"$HOME/systemctl.log"
[ -z "$NO_BUS" ] || { echo "Failed to connect to bus" >&2; exit 1; }
case $1 in
start) echo active >"$HOME/state" ;;
stop | enable) echo inactive >"$HOME/state" ;;
is-active) read -r state <"$HOME/state" && echo "$state" && [ "$state" = active ] ;;
list-unit-files) echo vaultlink.service enabled ;;
esac
`

func withMockSystemctl(w *world) *world {
	folder := w.t.TempDir()
	must(w.t, os.WriteFile(filepath.Join(folder, "systemctl"), []byte(mockSystemctl), 0o755))
	return w.with("PATH=" + folder)
}

func TestTheServiceIsAUsersAndIsRemovedWhole(t *testing.T) {
	w := withMockSystemctl(newWorld(t))
	wantAll(t, w.run("service", "status"), "not installed")
	wantAll(t, w.try("service", "start").stderr, "vaultlink service install")
	wantAll(t, w.run("service", "install")+w.run("service", "install"), "enable-linger")
	wantAll(t, w.run("service", "status"), "stopped")
	w.run("service", "start")
	wantAll(t, w.run("service", "status"), "running")
	w.run("service", "stop")
	wantAll(t, w.run("service", "status"), "stopped")
	wantAll(t, w.run("uninstall"), "Removed the service")
	wantAbsent(t, w.home, ".config")

	log := readFile(t, w.home, "systemctl.log")
	wantAll(t, log, "enable --user vaultlink.service", "disable --user vaultlink.service")
	if strings.Count(log, "--user") != strings.Count(log, "\n") {
		t.Errorf("a call went to the system's manager:\n%s", log)
	}
}

func TestAServiceThatCannotBeEnabledLeavesNoUnit(t *testing.T) {
	w := withMockSystemctl(newWorld(t)).with("NO_BUS=1")
	refusal := w.try("service", "install")
	if refusal.code != 2 || refusal.stdout != "" {
		t.Errorf("got %+v", refusal)
	}
	wantAll(t, refusal.stderr, "cannot install the service", "tray --headless")
	wantAbsent(t, w.home, ".config")
}

func TestSystemdAcceptsTheUnitFromAnyFolder(t *testing.T) {
	for _, folder := range oddFolders {
		w := newWorld(t)
		spawn(t, withMockSystemctl(w).command(installIn(t, folder), "service", "install")).succeed()
		wantAll(t, readFile(t, w.home, unitFile), " tray --headless\n", "WantedBy=default.target")
		// This only reads the file, and fails if the program that it names is missing.
		verdict := spawn(t, w.command(need(t, "systemd-analyze"), "verify", "--user", filepath.Join(w.home, unitFile))).wait()
		if verdict.code != 0 || strings.Contains(verdict.stderr, "vaultlink.service") {
			t.Errorf("%s: %+v", folder, verdict)
		}
	}
}
