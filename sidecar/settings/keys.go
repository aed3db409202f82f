package settings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Key describes one setting, for `config` and Obsidian's settings tab.
type Key struct {
	Name     string   `json:"name"`
	Help     string   `json:"help"`
	PerVault bool     `json:"perVault"`
	Choices  []string `json:"choices,omitempty"`

	field     field
	min, max  int                // of a number
	checkText func(string) error // of a text, or of each item of a list
}

// field points at a key's value: a *bool, *int, *string or *[]string.
type field func(*Settings, *Vault) any

// Keys lists every setting.
func Keys() []Key {
	return append(vaultKeys(), userKeys()...)
}

func vaultKeys() []Key {
	keys := []Key{
		{Name: "port", Help: "The vault's port on 127.0.0.1; 0 picks a free one", max: 65535,
			field: func(_ *Settings, v *Vault) any { return &v.Port }},
		{Name: "private", Help: "Globs of notes that no agent gets, such as Journal/**", checkText: checkGlob,
			field: func(_ *Settings, v *Vault) any { return &v.Private }},
		{Name: "linked-folders", Help: "Symlinked folders outside the vault that may be read",
			field: func(_ *Settings, v *Vault) any { return &v.LinkedFolders }},
		{Name: "sharing", Help: "Share the active note and selection; when off, only what you send by command",
			field: func(_ *Settings, v *Vault) any { return &v.Sharing }},
		{Name: "review", Help: "Review every edit to a note, in all of Claude Code's permission modes",
			field: func(_ *Settings, v *Vault) any { return &v.Review }},
		{Name: "watch", Help: "How changes on disk are found", Choices: []string{WatchEvents, WatchSweep},
			field: func(_ *Settings, v *Vault) any { return &v.Watch }},
	}
	for i := range keys {
		keys[i].PerVault = true
	}
	return keys
}

func userKeys() []Key {
	return []Key{
		{Name: "lock-folder", Help: "Where Claude Code looks for IDEs; empty for ~/.claude/ide", checkText: checkFolder,
			field: func(s *Settings, _ *Vault) any { return &s.LockFolder }},
		{Name: "vcoder-lock-folder", Help: "Where vcoder looks for IDEs; empty for its default", checkText: checkFolder,
			field: func(s *Settings, _ *Vault) any { return &s.VcoderLockFolder }},
		{Name: "cap-embed", Help: "Characters of each embed", min: 1, max: 20000,
			field: func(s *Settings, _ *Vault) any { return &s.Caps.Embed }},
		{Name: "cap-summary", Help: "Characters of each linked note's summary", min: 1, max: 20000,
			field: func(s *Settings, _ *Vault) any { return &s.Caps.Summary }},
		{Name: "cap-backlinks", Help: "Backlinks in a context block", max: 1000,
			field: func(s *Settings, _ *Vault) any { return &s.Caps.Backlinks }},
		{Name: "cap-total", Help: "Characters of a whole context block", min: 500, max: 20000,
			field: func(s *Settings, _ *Vault) any { return &s.Caps.Total }},
		{Name: "diff-layout", Help: "How a review opens", Choices: []string{"unified", "split"},
			field: func(s *Settings, _ *Vault) any { return &s.DiffLayout }},
		{Name: "diagnostics-links", Help: "Report links to missing notes",
			field: func(s *Settings, _ *Vault) any { return &s.Diagnostics.Links }},
		{Name: "diagnostics-subpaths", Help: "Report links to missing headings and blocks",
			field: func(s *Settings, _ *Vault) any { return &s.Diagnostics.Subpaths }},
		{Name: "diagnostics-frontmatter", Help: "Report faults in properties",
			field: func(s *Settings, _ *Vault) any { return &s.Diagnostics.Frontmatter }},
		{Name: "diagnostics-structure", Help: "Report open code fences, and skipped or repeated headings",
			field: func(s *Settings, _ *Vault) any { return &s.Diagnostics.Structure }},
		{Name: "read-notices", Help: "Tell the model a note's links and backlinks after it reads the note",
			field: func(s *Settings, _ *Vault) any { return &s.ReadNotices }},
		{Name: "history-days", Help: "Days for which an agent's turn can be undone", min: 1, max: 36500,
			field: func(s *Settings, _ *Vault) any { return &s.HistoryDays }},
		{Name: "history-mb", Help: "Megabytes of history kept for each vault", min: 1, max: 1 << 20,
			field: func(s *Settings, _ *Vault) any { return &s.HistoryMB }},
	}
}

// FindKey gives the setting of that name.
func FindKey(name string) (Key, error) {
	keys := Keys()
	if i := slices.IndexFunc(keys, func(k Key) bool { return k.Name == name }); i >= 0 {
		return keys[i], nil
	}
	return Key{}, fmt.Errorf("there is no setting %q; `vaultlink config` lists them", name)
}

func checkGlob(glob string) error {
	if !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("%q is no valid glob: close its brackets, or put a backslash before them", glob)
	}
	return nil
}

func checkFolder(folder string) error {
	if folder != "" && !filepath.IsAbs(folder) {
		return fmt.Errorf("%q is no absolute path", folder)
	}
	return nil
}

func (s *Settings) validate() error {
	for _, key := range userKeys() {
		if err := key.check(key.field(s, nil)); err != nil {
			return fmt.Errorf("%s: %w", key.Name, err)
		}
	}
	keys := vaultKeys()
	for _, vault := range s.Vaults {
		for _, key := range keys {
			if err := key.check(key.field(s, &vault)); err != nil {
				return fmt.Errorf("%s: %w", key.Name, err)
			}
		}
	}
	return nil
}

func (k Key) check(value any) error {
	var texts []string
	switch value := value.(type) {
	case *int:
		if *value < k.min || *value > k.max {
			return fmt.Errorf("%d is not between %d and %d", *value, k.min, k.max)
		}
	case *string:
		texts = []string{*value}
	case *[]string:
		texts = *value
	}
	for _, text := range texts {
		if k.Choices != nil && !slices.Contains(k.Choices, text) {
			return fmt.Errorf("%q is not %s", text, strings.Join(k.Choices, " or "))
		}
		if k.checkText != nil {
			if err := k.checkText(text); err != nil {
				return err
			}
		}
	}
	return nil
}
