package installer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"vaultlink/installer/autostart"
	"vaultlink/installer/receipt"
	"vaultlink/installer/service"
	"vaultlink/sidecar/agents"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/ide"
	"vaultlink/sidecar/settings"
)

const stopWait = 15 * time.Second

// Uninstall stops vaultlink and removes all that it added. The history of notes
// stays unless withHistory is set. The binary belongs to whatever installed it.
func Uninstall(ctx context.Context, withHistory bool) (said []string, err error) {
	said, err = perform(func(j *job) {
		if service.Installed() && j.try(service.Uninstall()) {
			j.say("Removed the service.")
		}
		if !j.try(stopEverything(ctx)) {
			return
		}
		if wasOn := autostart.Enabled(); j.try(autostart.Set(false)) && wasOn {
			j.say("Turned off start at login.")
		}
		roots := append(EnabledVaults(j.settings), touchedVaults.Paths()...)
		slices.Sort(roots)
		for _, root := range slices.Compact(roots) {
			j.removeObsidianPlugin(root)
		}
		j.removeClaudePlugins()
		forgetNotifications()
		ide.SweepLocks(agents.LockFolders(j.settings))
		for _, folder := range agents.LockFolders(j.settings) {
			receipt.Prune(folder)
		}
	})
	if err != nil {
		return said, err // the receipts stay, for the next try
	}
	if err := removeOwnFiles(withHistory); err != nil {
		return said, err
	}
	said = append(said, fmt.Sprintf("Removed the settings and logs from %s.", settings.Dir()))
	if settings.IsFolder(settings.Dir("history")) {
		said = append(said, fmt.Sprintf("Kept the history of notes in %s; `vaultlink uninstall --history` removes it.", settings.Dir("history")))
	}
	return said, nil
}

// stopEverything ends the tray first, or it would restart the sidecars.
func stopEverything(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, stopWait)
	defer cancel()
	if control.TrayRunning() {
		if err := settings.WriteFile(control.TrayQuitPath(), nil); err != nil {
			return err
		}
	}
	for control.TrayRunning() || stopSidecars(ctx) {
		select {
		case <-ctx.Done():
			return errors.New("vaultlink is still running; quit the tray and any `vaultlink serve`, then uninstall again")
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}

// stopSidecars asks each sidecar to stop, and says whether there was any.
func stopSidecars(ctx context.Context) bool {
	sidecars := control.Running()
	for _, sidecar := range sidecars {
		_ = sidecar.Call(ctx, "stop", nil, nil) // it may exit before it answers
	}
	return len(sidecars) > 0
}

func removeOwnFiles(withHistory bool) error {
	entries, err := os.ReadDir(settings.Dir())
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Name() == "history" && !withHistory {
			continue
		}
		if err := os.RemoveAll(settings.Dir(entry.Name())); err != nil {
			return fmt.Errorf("%w; close the agents that use vaultlink, then uninstall again", err)
		}
	}
	if info, err := os.Lstat(settings.Dir()); err == nil && info.IsDir() {
		_ = os.Remove(settings.Dir()) // fails if it holds the history
	}
	return nil
}
