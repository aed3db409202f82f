package hooks

import (
	"context"
	"slices"
	"strings"

	claudeplugin "vaultlink/assets/claude-plugin"
	"vaultlink/graph"
	"vaultlink/sidecar/privacy"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/tools"
)

const (
	privateReason = "The user keeps this note private, so vaultlink refuses to let you read or change it. " +
		"Do not try another way; if you need it, ask the user."
	damagedReason = "vaultlink's settings are damaged, so it cannot tell which notes are private. " +
		"Ask the user to run `vaultlink doctor`."
	monitorReason = "vaultlink cannot screen what Monitor prints for private notes. It does screen a Bash command that runs in the background."
	reviewReason  = "\"Review every edit\" is on for this vault."
)

// refusal says why the tool may not touch its file, wherever the agent started.
func (c *call) refusal() string {
	if !c.Refusable() {
		return ""
	}
	path := c.File()
	if privacy.File(path, c.Settings) {
		return privateReason
	}
	if c.Damaged && graph.HasText(path) {
		if _, inVault := c.Settings.Locate(path); inVault {
			return damagedReason
		}
	}
	return ""
}

// permission decides for the CLI whether to ask the user, or leaves that to it.
func (c *call) permission(ctx context.Context, roots []string) (decision, reason string) {
	if c.Tool == "Monitor" && c.ToolInput.Command != "" && c.mayPrintPrivate(ctx, roots) {
		return "ask", monitorReason
	}
	if name, ours := strings.CutPrefix(c.Tool, claudeplugin.ToolPrefix); ours {
		offered, _ := c.Tools(roots[0]) // with none, the CLI asks
		if slices.ContainsFunc(offered, func(t tools.Tool) bool { return t.Name == name && t.ReadOnly }) {
			return "allow", ""
		}
		if c.Settings.Vault(roots[0]).Review {
			return "ask", reviewReason
		}
	}
	if path := c.File(); c.Writes() && graph.HasText(path) {
		reviewed := func(folder string) bool { return slices.Contains(roots, folder) && c.Settings.Vault(folder).Review }
		if _, ok := settings.Innermost(path, reviewed); ok {
			return "ask", reviewReason
		}
	}
	return "", ""
}
