package vault

import (
	"fmt"
	"maps"
	"slices"
)

const maxNamed = 10

// Health is for the user's eyes: its notices can name private notes.
type Health struct {
	Indexing bool
	Notes    int
	Fault    string
	Notices  []string
}

// Health says how the vault is, without waiting for the index.
func (v *Vault) Health() Health {
	s := v.state.Load()
	if s == nil || s.snapshot == nil && s.fault == nil {
		return Health{Indexing: true}
	}
	var health Health
	if s.snapshot != nil {
		health.Notes = s.snapshot.Notes()
	}
	if s.fault != nil {
		health.Fault = s.fault.Error()
		return health
	}
	_, rules := v.rules(s)
	health.Fault, health.Notices = rules.Problems()
	if s.watchNotice != "" {
		health.Notices = append(health.Notices, s.watchNotice)
	}
	health.Notices = slices.Concat(health.Notices,
		name(s.layout.unfollowed, "%s links to %s, outside the vault, and is not read; to read it, connect that folder and add it to the setting linked-folders"),
		name(s.unread, "%s is unread: %s"))
	return health
}

// name gives a notice for each of the first few paths, and counts the rest.
func name(details map[string]string, format string) (notices []string) {
	for i, path := range slices.Sorted(maps.Keys(details)) {
		if i == maxNamed {
			return append(notices, fmt.Sprintf("and %d more like that", len(details)-i))
		}
		notices = append(notices, fmt.Sprintf(format, path, details[path]))
	}
	return notices
}
