// Package doctor tests the whole chain from Obsidian to the agent, and gives a
// remedy for each fault. It changes nothing, and runs no agent.
package doctor

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"time"

	"vaultlink/assets"
	"vaultlink/installer"
	"vaultlink/installer/autostart"
	"vaultlink/installer/discover"
	"vaultlink/installer/service"
	"vaultlink/sidecar/agents"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
)

// patience is how long another process gets to answer.
const patience = 10 * time.Second

// Run checks the machine, and each vault that is enabled or being served.
func Run(ctx context.Context) Report {
	s, err := settings.Load()
	if err != nil {
		return Report{finding(Fail, "settings", "%v", err)}
	}
	roots := installer.EnabledVaults(s)
	report := Report{checkTray(), checkAgents()}
	if len(roots) > 0 {
		report = append(report, checkClaudePlugin())
	}
	report = append(report, checkClipboard(), checkTrayHost(ctx), checkAutostart())
	if _, err := discover.Vaults(); err != nil {
		report = append(report, finding(Warn, "vault list", "%v", err))
	}
	for _, sidecar := range control.Running() {
		roots = append(roots, sidecar.Status.Path)
	}
	if len(roots) == 0 {
		return append(report, finding(Fail, "vault", "none is enabled; tick one in the tray, or run `vaultlink enable VAULT`"))
	}
	slices.Sort(roots)
	for _, root := range slices.Compact(roots) {
		for _, f := range checkVault(ctx, s, root) {
			f.Vault = root
			report = append(report, f)
		}
	}
	return report
}

func checkTray() Finding {
	tray, running := control.ReadTrayReport()
	if !running {
		return finding(Warn, "tray", "neither it nor the service is running; run `vaultlink`")
	}
	if tray.Version != "" && tray.Version != assets.Version {
		return finding(Fail, "tray", "it is version %s, but this program is %s; quit it and start it again", tray.Version, assets.Version)
	}
	return finding(Pass, "tray", "running")
}

func checkAgents() Finding {
	var found []string
	for _, agent := range agents.All() {
		if path, err := exec.LookPath(agent.Command); err == nil {
			found = append(found, path)
		}
	}
	if len(found) == 0 {
		return finding(Fail, "agent", "none of %s is on PATH; install one, or run `vaultlink doctor` in the shell that has it", strings.Join(agents.Names(), ", "))
	}
	return finding(Pass, "agent", "%s", strings.Join(found, ", "))
}

func checkClaudePlugin() Finding {
	const check = "Claude Code plugin"
	folder := installer.ClaudePluginFolder()
	if err := installer.CheckClaudePlugin(folder); err != nil {
		return finding(Fail, check, "%v; run `vaultlink enable VAULT` in the shell where you run the agent", err)
	}
	return finding(Pass, check, "%s in %s", assets.Version, folder)
}

func checkAutostart() Finding {
	const check = "autostart"
	switch {
	case autostart.Stale():
		return finding(Warn, check, "login starts another copy of vaultlink; run `vaultlink autostart on`")
	case service.Stale():
		return finding(Warn, check, "the service runs another copy of vaultlink; run `vaultlink service install`")
	case autostart.Enabled():
		return finding(Pass, check, "the tray starts at login")
	case service.Installed():
		return finding(Pass, check, "the service is installed")
	}
	return finding(Warn, check, "off, so nothing is served after a restart; run `vaultlink autostart on`")
}
