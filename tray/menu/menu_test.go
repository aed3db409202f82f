package menu

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/assets/icons"
	"vaultlink/sidecar/control"
	"vaultlink/tray/overview"
)

// render writes a disabled item in brackets.
func render(items []Item, indent string) (text string) {
	for _, item := range items {
		label := item.Label
		if item.Kind.HasCheckbox() {
			label = map[bool]string{true: "[x] ", false: "[ ] "}[item.Checked] + label
		}
		if item.Disabled {
			text += "\n" + indent + "(" + label + ")"
		} else {
			text += "\n" + indent + label + render(item.Items, indent+"  ")
		}
	}
	return text
}

func vaults(all ...control.Status) (s State) {
	for _, status := range all {
		s.Vaults = append(s.Vaults, overview.Vault{Status: status})
	}
	return s
}

func expect(t *testing.T, s State, want string) {
	t.Helper()
	if diff := cmp.Diff(want, render(Build(s).Items, "")); diff != "" {
		t.Error(diff)
	}
}

func TestTheWholeMenu(t *testing.T) {
	s := vaults(
		control.Status{Name: "Work", Enabled: true, State: control.StateReady, Agents: 1, Editor: true},
		control.Status{Name: "Personal", State: control.StateOff})
	s.Vaults[0].Review, s.Vaults[1].Paused, s.StartAtLogin = true, true, true
	expect(t, s, `
● Work: 1 agent, Obsidian connected
  [x] Enabled
  Copy launch line
  More launch lines
    any folder
    vcoder
    opencode
  Open in Obsidian
  Recent changes
  [ ] Pause sharing
  [x] Review every edit
  Restart
○ Personal: off
  [ ] Enabled
  (Copy launch line)
  (More launch lines)
  Open in Obsidian
  Recent changes
  [x] Pause sharing
  [ ] Review every edit
  (Restart)
Add a folder…
[x] Start at login
Check set-up
Open logs
Quit`)
}

func TestTheDemoChangesNoSettingAndAFaultWraps(t *testing.T) {
	s := vaults(control.Status{Name: "a\nb\u202e", PID: 1, State: control.StateFault,
		Fault: "the folder is missing; reconnect its drive or, if it has moved, enable it at its new place"})
	s.Demo, s.Vaults[0].Missing = true, true
	expect(t, s, `
▲ a�b�: fault
  (Copy launch line)
  (More launch lines)
  (Open in Obsidian)
  (Recent changes)
  Restart
  (the folder is missing; reconnect its drive or, if it has)
  (moved, enable it at its new place)
Check set-up
Open logs
Quit`)
}

func TestALaunchLineIsShownWhole(t *testing.T) {
	line := "cd '/a  b" + strings.Repeat(" c", width) + "'"
	expect(t, State{Demo: true, Message: "no clipboard", Line: line}, `
(no vaults yet; open one in Obsidian, or add a folder)
(no clipboard)
(`+line+`)
Check set-up
Open logs
Quit`)
}

func TestTheIconShowsTheOverallState(t *testing.T) {
	off, ready := control.Status{State: control.StateOff}, control.Status{State: control.StateReady}
	paused, fault := control.Status{State: control.StatePaused}, control.Status{State: control.StateFault}
	busy := control.Status{State: control.StateReady, Agents: 2}
	for _, c := range []struct {
		state   State
		icon    icons.State
		tooltip string
	}{
		{vaults(off), icons.Off, "no vault is served"},
		{vaults(off, paused), icons.Paused, "sharing is paused"},
		{vaults(ready, paused), icons.Ready, "2 vaults served"},
		{vaults(ready, busy), icons.Connected, "2 agents connected"},
		{vaults(busy, fault), icons.Fault, "something needs your attention"},
		{State{Overview: overview.Overview{Problems: []string{"damaged"}}}, icons.Fault, "something needs your attention"},
	} {
		if m := Build(c.state); m.Icon != c.icon || m.Tooltip != "vaultlink: "+c.tooltip {
			t.Errorf("got %s, %q; want %s, %q", m.Icon, m.Tooltip, c.icon, c.tooltip)
		}
	}
}
