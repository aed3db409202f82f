// Package overview gathers the state of every vault from the settings,
// Obsidian's lists and the run files. It calls no sidecar, so a hung one cannot
// hold up the menu or `status`.
package overview

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"vaultlink/assets"
	"vaultlink/installer"
	"vaultlink/installer/discover"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
)

// Overview is all that the menu and `status` show.
type Overview struct {
	Vaults []Vault `json:"vaults"`
	// Problems concern no one vault. Each has its cause and remedy.
	Problems []string `json:"problems,omitempty"`
}

// Vault is a vault that Obsidian lists, that is enabled, or that is being served.
// Its Name is a label that no other vault has.
type Vault struct {
	control.Status
	Paused  bool `json:"-"`
	Review  bool `json:"-"`
	Listed  bool `json:"-"` // by Obsidian
	Missing bool `json:"-"`
}

// facts is what has been read.
type facts struct {
	settings   settings.Settings
	listed     []string
	running    map[string]control.Status
	report     control.TrayReport
	supervised bool
}

// Sources lists the files and folders whose changes may change the Overview.
func Sources() []string {
	return append(discover.Sources(), settings.Path(), control.RunDir())
}

// Read gathers the Overview. The error is that of unreadable settings, beside
// which the Overview still holds the listed and the running vaults.
func Read() (Overview, error) {
	o := Overview{Vaults: []Vault{}}
	f := facts{running: map[string]control.Status{}}
	var listErr, settingsErr error
	f.settings, settingsErr = settings.Load()
	if f.listed, listErr = discover.Vaults(); listErr != nil {
		o.Problems = append(o.Problems, listErr.Error())
	}
	for _, client := range control.Running() {
		f.running[client.Status.Path] = client.Status
	}
	f.report, f.supervised = control.ReadTrayReport()
	if notice := mismatch("the running tray or service", f.report.Version); notice != "" {
		o.Problems = append(o.Problems, notice)
	}

	roots := slices.Concat(f.listed, installer.EnabledVaults(f.settings), slices.Collect(maps.Keys(f.running)))
	slices.Sort(roots)
	for root, label := range labels(slices.Compact(roots)) {
		o.Vaults = append(o.Vaults, f.vault(root, label))
	}
	slices.SortFunc(o.Vaults, func(a, b Vault) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.Path, b.Path))
	})
	return o, settingsErr
}

// CheckFolder says why a vault cannot be served from root, if it cannot.
func CheckFolder(root string) error {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return fmt.Errorf("the folder %s is missing; reconnect its drive or, if it has moved, enable it at its new place and disable it here", root)
	}
	// Settings are kept by real path, so a sidecar would not get this entry's.
	if resolved, err := settings.RealPath(root); err == nil && resolved != root {
		return fmt.Errorf("the vault has moved to %s; enable it there and disable it here", resolved)
	}
	return nil
}

func (f facts) vault(root, label string) Vault {
	chosen := f.settings.Vault(root)
	status, running := f.running[root]
	if !running {
		status = control.Status{Path: root, State: control.StateOff, Port: chosen.Port}
	}
	folderErr := CheckFolder(root)
	v := Vault{Status: status, Paused: chosen.Paused, Review: chosen.Review, Listed: slices.Contains(f.listed, root), Missing: folderErr != nil}
	v.Name, v.Enabled = label, chosen.Enabled
	switch {
	case v.Missing && (v.Enabled || running):
		v.State, v.Fault = control.StateFault, folderErr.Error()
	case v.Missing:
		v.notice("the folder is missing; reconnect its drive, or remove the vault from Obsidian's list")
	case running || !v.Enabled:
	case !f.supervised:
		v.notice("nothing is serving it; start `vaultlink`")
	case f.report.Faults[root] != "":
		v.State, v.Fault = control.StateFault, f.report.Faults[root]
	default:
		v.State = control.StateIndexing // its sidecar is starting
	}
	if !v.Missing {
		f.advise(&v, chosen)
	}
	return v
}

func (f facts) advise(v *Vault, chosen settings.Vault) {
	if v.Enabled && !chosen.EditorSeen && !v.Editor {
		step := "reload Obsidian"
		if !v.Listed {
			step = "open this folder as a vault or reload Obsidian"
		}
		v.notice("the Obsidian plugin has not connected yet; " + step + ", and turn on community plugins in its settings")
	}
	v.notice(mismatch("its sidecar", v.Version))
	if v.Enabled || v.PID != 0 {
		v.notice(f.inheritance(chosen))
	}
}

// inheritance explains restrictions that came from a vault that has gone, until
// that vault is disabled.
func (f facts) inheritance(heir settings.Vault) string {
	for _, root := range installer.EnabledVaults(f.settings) {
		left := f.settings.Vaults[root]
		sameGlob := slices.ContainsFunc(left.Private, func(glob string) bool { return slices.Contains(heir.Private, glob) })
		sameSwitch := left.Paused && heir.Paused || !left.Sharing && !heir.Sharing || left.Review && heir.Review
		if (sameGlob || sameSwitch) && CheckFolder(root) != nil {
			return fmt.Sprintf("it has the restrictions of the missing vault %s; `vaultlink config` shows them", root)
		}
	}
	return ""
}

func mismatch(part, version string) string {
	if version == "" || version == assets.Version {
		return ""
	}
	return fmt.Sprintf("%s is version %s, but this is %s; quit vaultlink and start it again", part, version, assets.Version)
}

func (v *Vault) notice(text string) {
	if text != "" {
		v.Notices = append(v.Notices, text)
	}
}
