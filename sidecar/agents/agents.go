// Package agents knows how the terminal agents differ: where each looks for an
// IDE, how it counts lines, and the line that launches it.
package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vaultlink/sidecar/settings"
)

// Agent is one terminal agent.
type Agent struct {
	Name    string // on our command line
	Label   string // in prose
	Command string
	// PortVariable makes the agent connect to one port from any folder. An
	// agent that has none finds the vault by its current folder.
	PortVariable string
	ClientName   string // its clientInfo.name
	LineBase     int    // added to the zero-based lines that are sent to it
	// ReadyAfter is the MCP method before which it drops a selection.
	ReadyAfter string
	// AnnouncesPrompts says that it calls closeAllDiffTabs at each prompt.
	AnnouncesPrompts bool
	// MentionsNeedLines says that it drops an at_mentioned that has no lines.
	MentionsNeedLines bool

	lockFolder func(settings.Settings) string
}

// All lists the agents, the default first.
func All() []Agent {
	return []Agent{
		{Name: "claude", Label: "Claude Code", Command: "claude", PortVariable: "CLAUDE_CODE_SSE_PORT",
			ClientName: "claude-code", ReadyAfter: "tools/list", AnnouncesPrompts: true, lockFolder: claudeLocks},
		{Name: "vcoder", Label: "vcoder", Command: "vcoder", PortVariable: "VCODER_SSE_PORT",
			ClientName: "vcoder", ReadyAfter: "tools/list", AnnouncesPrompts: true, lockFolder: vcoderLocks},
		// Given Claude Code's port variable, opencode dials without the token.
		{Name: "opencode", Label: "opencode", Command: "opencode",
			ClientName: "opencode", LineBase: 1, ReadyAfter: "notifications/initialized", MentionsNeedLines: true, lockFolder: claudeLocks},
	}
}

// Names lists what Named takes.
func Names() []string {
	var names []string
	for _, agent := range All() {
		names = append(names, agent.Name)
	}
	return names
}

// Named gives the agent of that name, or the default for "".
func Named(name string) (Agent, error) {
	for _, agent := range All() {
		if name == "" || strings.EqualFold(name, agent.Name) || strings.EqualFold(name, agent.ClientName) {
			return agent, nil
		}
	}
	return Agent{}, fmt.Errorf("there is no agent %q; choose one of %s", name, strings.Join(Names(), ", "))
}

// ForClient gives the agent behind an MCP client's name. An unknown client is
// treated as Claude Code, whose protocol this is.
func ForClient(clientName string) Agent {
	if agent, err := Named(clientName); err == nil {
		return agent
	}
	return All()[0]
}

// LockFolder is where the agent looks for IDEs.
func (a Agent) LockFolder(s settings.Settings) string { return filepath.Clean(a.lockFolder(s)) }

// LockFolders lists, once each, the folders in which a sidecar puts a lock. It
// leaves out vcoder's default until ~/.vcoder exists, as few users have vcoder.
func LockFolders(s settings.Settings) []string {
	var folders []string
	for _, agent := range All() {
		folder := agent.LockFolder(s)
		if _, err := os.Stat(filepath.Dir(folder)); err != nil && folder == vcoderDefault() {
			continue
		}
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// claudeLocks ignores CLAUDE_CONFIG_DIR. The CLI reads ~/.claude/ide even when
// that is set, and a second lock for one vault would stop --ide from connecting.
func claudeLocks(s settings.Settings) string {
	if s.LockFolder != "" {
		return s.LockFolder
	}
	return underHome(".claude", "ide")
}

func vcoderLocks(s settings.Settings) string {
	if s.VcoderLockFolder != "" {
		return s.VcoderLockFolder
	}
	for _, variable := range []string{"VCODER_HOME", "VCODER_CONFIG_DIR"} {
		// A relative folder could put the token inside a vault.
		if folder := os.Getenv(variable); filepath.IsAbs(folder) {
			return filepath.Join(folder, "ide")
		}
	}
	return vcoderDefault()
}

func vcoderDefault() string { return underHome(".vcoder", "ide") }

func underHome(parts ...string) string {
	home, _ := os.UserHomeDir() // settings.Load reports a missing home
	return filepath.Join(home, filepath.Join(parts...))
}
