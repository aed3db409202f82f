//go:build unix

// On Windows, Uninstall would remove the Run key of whoever runs the tests.

package installer

import (
	"context"
	"os"
	"strings"
	"testing"

	"vaultlink/installer/autostart"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

func TestUninstallLeavesOnlyTheHistoryUnlessToldOtherwise(t *testing.T) {
	home := newHome(t)
	root := sidecartest.Vault(t, nil)
	homeBefore, vaultBefore := tree(t, home), tree(t, root)
	do(t, Enable, root)
	must(t, autostart.Set(true))
	sidecartest.Write(t, home, ".claude/ide/20001.lock", `{"vaultlinkVault":"/killed"}`)
	sidecartest.Write(t, settings.Dir(), "history/turn", "old text")

	said, err := Uninstall(t.Context(), false)
	must(t, err)
	wantIn(t, strings.Join(said, "\n"), "Kept the history", "start at login")
	wantTree(t, root, vaultBefore)
	if left := tree(t, home); len(left) != 4 || !strings.HasSuffix(left[".vaultlink/history/turn"], "old text") {
		t.Errorf("left: %v", left)
	}
	_, err = Uninstall(t.Context(), true)
	must(t, err)
	wantTree(t, home, homeBefore)
}

func TestUninstallRemovesNothingFromUnderATrayThatWillNotQuit(t *testing.T) {
	newHome(t)
	root := sidecartest.Vault(t, nil)
	do(t, Enable, root)
	tray, err := control.TrayLock()
	must(t, err)
	defer tray.Close()
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Uninstall(impatient, true); err == nil || !strings.Contains(err.Error(), "quit the tray") {
		t.Errorf("got %v", err)
	}
	wantWorkingPlugins(t, root, 1)
	_, err = os.Stat(settings.Path())
	must(t, err)
}

func TestMendPointsLoginAtAMovedBinaryButNotAtATemporaryOne(t *testing.T) {
	newHome(t)
	must(t, autostart.Set(true))
	moved := runFrom(t, "second place")
	must(t, Mend())
	runFrom(t, "go-build123")
	must(t, Mend())
	wantIn(t, read(t, "", autostart.Sources()[0]), moved)
}
