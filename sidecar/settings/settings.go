// Package settings keeps the user's choices in one versioned file, and knows
// where the other per-user files live.
package settings

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	obsidianplugin "vaultlink/assets/obsidian-plugin"
)

// formatVersion is the version of the file that this program reads and writes.
const formatVersion = 1

// The values of Vault.Watch.
const (
	WatchEvents = "events"
	WatchSweep  = "sweep"
)

// Settings is the whole file.
type Settings struct {
	Version          int              `json:"version"`
	LockFolder       string           `json:"lockFolder"`
	VcoderLockFolder string           `json:"vcoderLockFolder"`
	Caps             Caps             `json:"caps"`
	DiffLayout       string           `json:"diffLayout"`
	Diagnostics      Groups           `json:"diagnostics"`
	ReadNotices      bool             `json:"readNotices"`
	HistoryDays      int              `json:"historyDays"`
	HistoryMB        int              `json:"historyMB"`
	Vaults           map[string]Vault `json:"vaults"` // by real path
}

// Caps bound a context block: Backlinks is a count, the rest are UTF-16 units.
type Caps struct {
	Embed     int `json:"embed"`
	Summary   int `json:"summary"`
	Backlinks int `json:"backlinks"`
	Total     int `json:"total"`
}

// Groups switches each group of diagnostics.
type Groups struct {
	Links       bool `json:"links"`
	Subpaths    bool `json:"subpaths"`
	Frontmatter bool `json:"frontmatter"`
	Structure   bool `json:"structure"`
}

// Vault is the settings of one vault.
type Vault struct {
	Enabled       bool     `json:"enabled"`
	Port          int      `json:"port"`
	Private       []string `json:"private,omitempty"`
	LinkedFolders []string `json:"linkedFolders,omitempty"`
	Sharing       bool     `json:"sharing"`
	Paused        bool     `json:"paused"`
	Review        bool     `json:"review"`
	Watch         string   `json:"watch"`
	// EditorSeen is set once the Obsidian plugin has connected, which is the
	// only proof that Obsidian loads it.
	EditorSeen bool `json:"editorSeen"`
}

// Defaults are the settings of a user who has chosen nothing.
func Defaults() Settings {
	return Settings{
		Version:     formatVersion,
		Caps:        Caps{Embed: 2000, Summary: 200, Backlinks: 20, Total: 8000},
		DiffLayout:  "unified",
		Diagnostics: Groups{Links: true, Subpaths: true, Frontmatter: true, Structure: true},
		ReadNotices: true,
		HistoryDays: 30,
		HistoryMB:   200,
		Vaults:      map[string]Vault{},
	}
}

func defaultVault() Vault {
	// Watching every folder costs a descriptor for each file on macOS, and
	// blocks renames on Windows.
	if runtime.GOOS == "linux" {
		return Vault{Sharing: true, Watch: WatchEvents}
	}
	return Vault{Sharing: true, Watch: WatchSweep}
}

// Vault gives the settings of the vault at root. A new vault gets the defaults,
// and the restrictions of any vault that may have moved there.
func (s Settings) Vault(root string) Vault {
	if vault, known := s.Vaults[root]; known {
		return vault
	}
	vault := defaultVault()
	for old, left := range s.Vaults {
		restricted := len(left.Private) > 0 || left.Paused || !left.Sharing || left.Review
		if restricted && gone(old) && (left.Enabled || filepath.Base(old) == filepath.Base(root) || hasPlugin(root)) {
			vault.Private = append(vault.Private, left.Private...)
			vault.Paused = vault.Paused || left.Paused
			vault.Sharing = vault.Sharing && left.Sharing
			vault.Review = vault.Review || left.Review
		}
	}
	slices.Sort(vault.Private)
	vault.Private = slices.Compact(vault.Private)
	return vault
}

// hasPlugin tells a vault that was enabled in another place from a new one.
func hasPlugin(root string) bool {
	found, _ := fs.Glob(os.DirFS(root), ".*/plugins/"+obsidianplugin.ID) // the pattern is valid
	return len(found) > 0
}

// gone says that a real path no longer is one.
func gone(path string) bool {
	resolved, err := RealPath(path)
	return err != nil || resolved != path
}

// UnmarshalJSON gives fields that the file leaves out their defaults.
func (v *Vault) UnmarshalJSON(data []byte) error {
	type fields Vault
	*v = defaultVault()
	return decodeStrictly(data, (*fields)(v))
}
