package tray

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"strings"

	"vaultlink/installer"
	"vaultlink/installer/autostart"
	"vaultlink/installer/discover"
	"vaultlink/installer/doctor"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
	"vaultlink/tray/host"
	"vaultlink/tray/menu"
	"vaultlink/tray/overview"
)

// click acts on an item. Each click has its own goroutine, so it may block.
func (v *view) click(ctx context.Context, item menu.Item) {
	v.setMessage("", "")
	defer v.changed.poke()
	err := v.act(ctx, item)
	if err == nil || ctx.Err() != nil {
		return
	}
	message, line := err.Error(), ""
	if failure, ok := errors.AsType[uncopied](err); ok {
		line = failure.line
	}
	v.setMessage(message, line)
	if line != "" {
		message += ": " + line
	}
	v.notify(item.Vault.Name, message)
}

func (v *view) act(ctx context.Context, item menu.Item) (err error) {
	defer control.Recover(v.log, item.Label, &err)
	root, on := item.Vault.Path, !item.Checked
	switch item.Kind {
	case menu.Enabled:
		return v.setEnabled(root, on)
	case menu.CopyLine:
		return copyLine(ctx, item)
	case menu.OpenVault:
		return openVault(item.Vault)
	case menu.RecentChanges:
		return showChanges(ctx, item.Vault)
	case menu.Pause:
		return settings.UpdateVault(root, func(vault *settings.Vault) { vault.Paused = on })
	case menu.Review:
		return settings.UpdateVault(root, func(vault *settings.Vault) { vault.Review = on })
	case menu.Restart:
		return v.restart(ctx, root)
	case menu.AddFolder:
		return v.addFolder(ctx)
	case menu.StartAtLogin:
		return autostart.Set(on)
	case menu.CheckSetUp:
		return v.checkSetUp(ctx)
	case menu.OpenLogs:
		return host.Open(settings.LogDir())
	case menu.Quit:
		v.quit(errQuit)
	}
	return nil
}

// setEnabled says what enabling installed and what is left for the user to do,
// since the click has closed the menu.
func (v *view) setEnabled(root string, on bool) error {
	if !on {
		_, err := installer.Disable(root)
		return err
	}
	said, err := installer.Enable(root)
	if err == nil {
		go v.notify("", strings.Join(said, " "))
	}
	return err
}

// uncopied is a clipboard's failure, with the line that the user must now be shown.
type uncopied struct {
	error
	line string
}

func copyLine(ctx context.Context, item menu.Item) error {
	item.Launch.Root = item.Vault.Path
	line, err := LaunchLine(ctx, item.Launch)
	if err != nil {
		return err
	}
	if err := host.Copy(line); err != nil {
		return uncopied{err, line}
	}
	return nil
}

func openVault(vault overview.Vault) error {
	id := discover.ID(vault.Path)
	if id == "" {
		return fmt.Errorf("this folder is not in Obsidian's list; there, choose \"Open folder as vault\" and pick %s", vault.Path)
	}
	return host.OpenInObsidian(id)
}

func showChanges(ctx context.Context, vault overview.Vault) error {
	if !vault.Editor {
		return errors.New("recent changes open in Obsidian, which is not connected; open the vault there and try again, or run `vaultlink changes` in its folder")
	}
	return call(ctx, vault.Path, "open-changes")
}

// restart replaces this tray's own sidecar, or asks another process's to restart.
func (v *view) restart(ctx context.Context, root string) error {
	if v.supervisor.Restart(root) {
		return nil
	}
	return call(ctx, root, "restart")
}

func (v *view) addFolder(ctx context.Context) error {
	folder, err := host.PickFolder(ctx)
	if folder == "" {
		return err
	}
	root, err := settings.RealPath(folder)
	if err != nil {
		return fmt.Errorf("cannot add that folder: %w", err)
	}
	return v.setEnabled(root, true)
}

func (v *view) checkSetUp(ctx context.Context) error {
	defer debug.FreeOSMemory() // comparing links may have taken much
	report, path := doctor.Run(ctx), filepath.Join(settings.LogDir(), "set-up.txt")
	for i, finding := range report {
		// The PATH of a login seldom holds the folders in which agents are installed.
		if finding.Check == "agent" && finding.Level == doctor.Fail {
			report[i].Level = doctor.Warn
		}
	}
	if err := settings.WriteFile(path, []byte(strings.TrimSpace(report.String())+"\n")); err != nil {
		return fmt.Errorf("cannot save the report (%w); run `vaultlink doctor`", err)
	}
	verdict := "the set-up has problems"
	if report.OK() {
		verdict = "the set-up is in order"
	}
	go v.notify("", verdict+"; the report is in "+path)
	return host.Open(path)
}
