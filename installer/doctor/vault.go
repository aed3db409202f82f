package doctor

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/unicode/norm"

	"vaultlink/assets"
	"vaultlink/installer"
	"vaultlink/sidecar/agents"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/ide"
	"vaultlink/sidecar/settings"
)

const restart = "choose Restart in the tray, or start `vaultlink serve` again"

func checkVault(ctx context.Context, s settings.Settings, root string) Report {
	if _, err := os.ReadDir(root); err != nil {
		return Report{finding(Fail, "vault", "it cannot be read (%v); reconnect its drive or, if it has moved, enable it at its new place and disable it here", err)}
	}
	report := Report{finding(Pass, "vault", "readable")}
	if s.Vault(root).Enabled {
		for _, plugin := range installer.ObsidianPlugins(root) {
			report = append(report, checkObsidianPlugin(plugin))
		}
	}
	sidecar, err := control.Find(root)
	if err != nil {
		tray, _ := control.ReadTrayReport()
		cause := cmp.Or(tray.Faults[root], "start `vaultlink`")
		return append(report, finding(Fail, "sidecar", "it is not running; %s", cause))
	}
	report = append(report, checkSidecar(sidecar.Status))
	for _, notice := range sidecar.Status.Notices {
		report = append(report, finding(Warn, "sidecar", "%s", notice))
	}
	for _, folder := range agents.LockFolders(s) {
		report = append(report, checkLocks(ctx, folder, sidecar.Status)...)
	}
	// Claude Code reads this folder too, though we put no lock there.
	if config := os.Getenv("CLAUDE_CONFIG_DIR"); config != "" && !slices.Contains(agents.LockFolders(s), filepath.Join(config, "ide")) {
		report = append(report, rivals(ide.Locks(filepath.Join(config, "ide")), sidecar.Status)...)
	}
	if !sidecar.Status.Editor {
		return append(report, finding(Warn, "Obsidian", "it is not connected; open or reload the vault in Obsidian, and turn on community plugins in its settings"))
	}
	return append(report, finding(Pass, "Obsidian", "connected"), checkLinks(ctx, sidecar, s.Vault(root)))
}

func checkObsidianPlugin(plugin installer.ObsidianPlugin) Finding {
	const check, remedy = "Obsidian plugin", "run `vaultlink enable VAULT`, then reload Obsidian"
	switch {
	case plugin.Fault != nil:
		return finding(Fail, check, "%v", plugin.Fault)
	case plugin.Version == "":
		return finding(Fail, check, "it is not in %s; %s", plugin.Folder, remedy)
	case plugin.Newer():
		return finding(Fail, check, "it is version %s, but this program is %s; upgrade vaultlink", plugin.Version, assets.Version)
	case plugin.Version != assets.Version:
		return finding(Fail, check, "it is version %s, but this program is %s; %s", plugin.Version, assets.Version, remedy)
	case !plugin.Current:
		return finding(Fail, check, "the files in %s are not this program's; %s", plugin.Folder, remedy)
	case !plugin.Listed:
		return finding(Fail, check, "it is turned off; turn it on under Community plugins in Obsidian, or %s", remedy)
	}
	return finding(Pass, check, "%s in %s", plugin.Version, plugin.Folder)
}

func checkSidecar(status control.Status) Finding {
	switch {
	case status.Version != assets.Version:
		return finding(Fail, "sidecar", "it is version %s, but this program is %s; %s", status.Version, assets.Version, restart)
	case status.State == control.StateFault:
		return finding(Fail, "sidecar", "%s", status.Fault)
	case status.State == control.StatePaused:
		return finding(Warn, "sidecar", "sharing is paused; run `vaultlink resume`")
	}
	return finding(Pass, "sidecar", "%s on port %d (pid %d, notes: %d, agents: %d)", status.State, status.Port, status.PID, status.Notes, status.Agents)
}

// checkLocks connects as an agent would, with what the lock says.
func checkLocks(ctx context.Context, folder string, status control.Status) Report {
	locks := ide.Locks(folder)
	ours := slices.IndexFunc(locks, func(lock ide.Lock) bool { return lock.Vault == status.Path && lock.Port == status.Port })
	if ours < 0 {
		return Report{finding(Fail, "lock", "there is none in %s; make that folder writable, then %s", folder, restart)}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := locks[ours]
	handshake := finding(Pass, "handshake", "connected as an agent, by the lock %s", lock.File)
	if err := ide.Handshake(ctx, lock.Port, lock.AuthToken); err != nil {
		handshake = finding(Fail, "handshake", "an agent cannot connect by the lock %s (%v); %s", lock.File, err, restart)
	}
	return append(Report{handshake}, rivals(locks, status)...)
}

// rivals names the other locks that match an agent started in the vault. It
// never connects to them.
func rivals(locks []ide.Lock, status control.Status) (report Report) {
	holdsVault := func(folder string) bool {
		return settings.Holds(norm.NFC.String(folder), norm.NFC.String(status.Path))
	}
	for _, lock := range locks {
		if lock.Port != status.Port && slices.ContainsFunc(lock.WorkspaceFolders, holdsVault) {
			report = append(report, finding(Warn, "rival lock",
				"%q (pid %d, %s) also offers this vault, so `claude --ide` connects to neither; use the launch line, or close that program",
				lock.IDEName, lock.PID, lock.File))
		}
	}
	return report
}
