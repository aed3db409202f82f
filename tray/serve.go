package tray

import (
	"context"
	"os/exec"

	"vaultlink/installer"
	"vaultlink/installer/program"
	"vaultlink/sidecar/agents"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/ide"
	"vaultlink/sidecar/settings"
	"vaultlink/tray/host"
	"vaultlink/tray/overview"
	"vaultlink/tray/supervisor"
)

// serve keeps the enabled vaults served until ctx ends, from the moment that no
// other process does.
func (t *tray) serve(ctx context.Context) (err error) {
	if control.TrayRunning() {
		t.say("another vaultlink is serving the vaults; this one takes over if that one stops")
	}
	if t.post, err = supervisor.TakePost(ctx); err != nil {
		return err
	}
	defer t.post.Leave()
	t.publish(nil)
	defer sweepLocks() // of a sidecar that had to be killed
	defer t.supervisor.Close()

	changed := t.watch(ctx, settings.Path())
	sweepLocks()
	t.follow()
	if err := installer.Mend(); err != nil {
		t.say(err.Error())
	}
	for awaitChange(ctx, changed) {
		t.follow()
	}
	return nil
}

// follow applies the settings. Unreadable ones leave the sidecars as they are.
func (t *tray) follow() {
	s, err := settings.Load()
	if err != nil {
		t.say(err.Error())
		return
	}
	t.supervisor.Want(installer.EnabledVaults(s))
}

func (t *tray) publish(faults map[string]string) {
	if err := t.post.Publish(faults); err != nil {
		t.log.Error("cannot publish the faults", "error", err)
	}
}

func sweepLocks() {
	s, _ := settings.Load() // if they are unreadable, the default folders are swept
	ide.SweepLocks(agents.LockFolders(s))
}

func sidecarCommand(root string) (*exec.Cmd, error) {
	if err := overview.CheckFolder(root); err != nil {
		return nil, err
	}
	path, err := program.Console()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, "serve", "--supervised", root)
	cmd.Dir = settings.Dir() // the tray's own folder may be deleted or unmounted
	host.HideWindow(cmd)
	return cmd, nil
}
