package settings

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Entry is a setting with its present value, as text that Set takes back.
type Entry struct {
	Key
	Kind  string `json:"kind"` // switch, number, text or list
	Value string `json:"value"`
}

// Entries lists the settings; those of a vault only if root is given.
func (s Settings) Entries(root string) []Entry {
	var entries []Entry
	for _, key := range Keys() {
		if root != "" || !key.PerVault {
			entries = append(entries, s.Get(root, key))
		}
	}
	return entries
}

// Get gives one setting. A list has one item on each line.
func (s Settings) Get(root string, key Key) Entry {
	vault := s.Vault(root)
	entry := Entry{Key: key}
	switch value := key.field(&s, &vault).(type) {
	case *bool:
		entry.Kind, entry.Value = "switch", "off"
		if *value {
			entry.Value = "on"
		}
	case *int:
		entry.Kind, entry.Value = "number", strconv.Itoa(*value)
	case *string:
		entry.Kind, entry.Value = "text", *value
	case *[]string:
		entry.Kind, entry.Value = "list", strings.Join(*value, "\n")
	}
	return entry
}

// Set changes one setting. Update checks the result before it stores it.
func (s *Settings) Set(root string, key Key, text string) (err error) {
	vault := s.Vault(root)
	switch value := key.field(s, &vault).(type) {
	case *bool:
		*value, err = parseSwitch(text)
	case *int:
		if *value, err = strconv.Atoi(strings.TrimSpace(text)); err != nil {
			err = fmt.Errorf("%q is no whole number", text)
		}
	case *string:
		*value = text
	case *[]string:
		*value = parseList(text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", key.Name, err)
	}
	if key.PerVault {
		s.Vaults[root] = vault
	}
	return nil
}

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "on", "true", "yes":
		return true, nil
	case "off", "false", "no":
		return false, nil
	}
	return false, fmt.Errorf("%q is not on or off", text)
}

// parseList takes a JSON array, or one item on each line.
func parseList(text string) (items []string) {
	if json.Unmarshal([]byte(text), &items) == nil {
		return items
	}
	items = nil
	for line := range strings.Lines(text) {
		if item := strings.TrimSpace(line); item != "" {
			items = append(items, item)
		}
	}
	return items
}
