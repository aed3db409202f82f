// Package menu computes the tray's menu and icon from the state of the vaults.
// It is plain data, so it knows nothing of the desktop.
package menu

import (
	"fmt"
	"slices"

	"vaultlink/assets/icons"
	"vaultlink/graph/expand"
	"vaultlink/sidecar/agents"
	"vaultlink/sidecar/control"
	"vaultlink/tray/overview"
)

// Kind is what an item is, and so what a click on it does.
type Kind int

// The kinds. A click on Text, Vault or MoreLines does nothing.
const (
	Text Kind = iota
	Vault
	MoreLines
	Enabled
	CopyLine
	OpenVault
	RecentChanges
	Pause
	Review
	Restart
	AddFolder
	StartAtLogin
	CheckSetUp
	OpenLogs
	Quit
)

// HasCheckbox says whether items of this kind can be ticked.
func (k Kind) HasCheckbox() bool {
	return k == Enabled || k == Pause || k == Review || k == StartAtLogin
}

// Item is one row.
type Item struct {
	Kind     Kind
	Label    string
	Checked  bool
	Disabled bool
	Vault    overview.Vault // which it acts on
	Launch   agents.Launch  // of CopyLine, without root and port
	Items    []Item
}

// Menu is all that the tray shows.
type Menu struct {
	Icon    icons.State
	Tooltip string
	Items   []Item
}

// State is what a Menu is computed from.
type State struct {
	overview.Overview
	StartAtLogin bool
	Message      string // why the last click failed
	Line         string // a launch line that the clipboard did not take
	Demo         bool   // offer nothing that changes a setting
}

// Build computes the menu.
func Build(s State) Menu {
	var items []Item
	for _, vault := range s.Vaults {
		items = append(items, vaultItem(vault, s.Demo))
	}
	if len(s.Vaults) == 0 {
		items = sentences("no vaults yet; open one in Obsidian, or add a folder")
	}
	items = slices.Concat(items, sentences(s.Problems...), sentences(s.Message))
	if s.Line != "" {
		items = append(items, text(s.Line)) // a break would change its meaning
	}
	items = append(items, offered(s.Demo, []Item{
		{Kind: AddFolder, Label: "Add a folder…"},
		{Kind: StartAtLogin, Label: "Start at login", Checked: s.StartAtLogin},
		{Kind: CheckSetUp, Label: "Check set-up"},
		{Kind: OpenLogs, Label: "Open logs"},
		{Kind: Quit, Label: "Quit"},
	})...)
	icon, summary := overall(s.Overview)
	return Menu{Icon: icon, Tooltip: "vaultlink: " + summary, Items: items}
}

func vaultItem(v overview.Vault, demo bool) Item {
	inUse := v.Enabled || v.PID != 0
	noLine := !inUse || v.Missing
	items := offered(demo, []Item{
		{Kind: Enabled, Label: "Enabled", Checked: v.Enabled}, // even if missing: no event says that a drive is back
		{Kind: CopyLine, Label: "Copy launch line", Disabled: noLine},
		{Kind: MoreLines, Label: "More launch lines", Disabled: noLine, Items: moreLines(v)},
		{Kind: OpenVault, Label: "Open in Obsidian", Disabled: v.Missing},
		{Kind: RecentChanges, Label: "Recent changes", Disabled: v.Missing},
		{Kind: Pause, Label: "Pause sharing", Checked: v.Paused},
		{Kind: Review, Label: "Review every edit", Checked: v.Review},
		{Kind: Restart, Label: "Restart", Disabled: !inUse},
	})
	for i := range items {
		items[i].Vault = v
	}
	mark := "●"
	switch v.State {
	case control.StateOff:
		mark = "○"
	case control.StateFault:
		mark = "▲"
	}
	label := fmt.Sprintf("%s %s: %s", mark, overview.OneLine(v.Name), v.Summary())
	return Item{Kind: Vault, Label: label, Items: append(items, sentences(v.Advice()...)...)}
}

func moreLines(v overview.Vault) []Item {
	items := []Item{{Kind: CopyLine, Label: "any folder", Vault: v, Launch: agents.Launch{Here: true}}}
	for _, agent := range agents.All()[1:] {
		items = append(items, Item{Kind: CopyLine, Label: agent.Label, Vault: v, Launch: agents.Launch{Agent: agent.Name}})
	}
	return items
}

func offered(demo bool, items []Item) []Item {
	return slices.DeleteFunc(items, func(item Item) bool {
		return demo && (item.Kind.HasCheckbox() || item.Kind == AddFolder)
	})
}

// overall gives the state that most needs to be seen.
func overall(o overview.Overview) (icons.State, string) {
	states, connected := map[string]int{}, 0
	for _, vault := range o.Vaults {
		states[vault.State]++
		connected += vault.Agents
	}
	served := len(o.Vaults) - states[control.StateOff]
	switch {
	case states[control.StateFault] > 0 || len(o.Problems) > 0:
		return icons.Fault, "something needs your attention"
	case served == 0:
		return icons.Off, "no vault is served"
	case served == states[control.StatePaused]:
		// With one vault still sharing, this icon would promise too much.
		return icons.Paused, "sharing is paused"
	case connected > 0:
		return icons.Connected, expand.Count(connected, "agent") + " connected"
	}
	return icons.Ready, expand.Count(served, "vault") + " served"
}
