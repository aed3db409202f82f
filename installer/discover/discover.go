// Package discover finds the vaults that Obsidian knows, and their config folders.
package discover

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vaultlink/sidecar/settings"
)

// Sources lists the files in which Obsidian may keep its vaults. None need exist.
func Sources() []string {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	var files []string
	for _, folder := range obsidianFolders(home) {
		files = append(files, filepath.Join(folder, "obsidian.json"))
	}
	return slices.Compact(files)
}

// Vaults gives the sorted real paths of Obsidian's vaults; a missing one is given
// as listed. A damaged list is an error, and the other lists' vaults come with it.
func Vaults() ([]string, error) {
	var roots []string
	var faults []error
	for _, source := range Sources() {
		listed, err := readList(source)
		if err != nil {
			faults = append(faults, fmt.Errorf("cannot read Obsidian's vaults from %s (%w); restart Obsidian, or enable the vault by its folder", source, err))
		}
		roots = slices.AppendSeq(roots, maps.Keys(listed))
	}
	slices.Sort(roots)
	return slices.Compact(roots), errors.Join(faults...)
}

// ID gives Obsidian's id for the vault at the real path root, or "" if it has none.
func ID(root string) string {
	for _, source := range Sources() {
		if ids, _ := readList(source); ids[root] != "" { // Vaults reports a damaged list
			return ids[root]
		}
	}
	return ""
}

// readList gives the id of each vault, by its real path.
func readList(file string) (map[string]string, error) {
	data, err := settings.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var list struct {
		Vaults map[string]struct{ Path string }
	}
	// An entry of the wrong type is an error, but the others are still decoded.
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &list)
	ids := map[string]string{}
	for id, vault := range list.Vaults {
		if !filepath.IsAbs(vault.Path) {
			continue
		}
		root, missing := settings.RealPath(vault.Path)
		if missing != nil {
			root = filepath.Clean(vault.Path)
		}
		ids[root] = id
	}
	return ids, err
}

// DefaultConfigFolder is the config folder of a vault that names no other.
const DefaultConfigFolder = ".obsidian"

// ConfigFolders gives the names of the vault's config folders. Which one is in
// use is known only to Obsidian, so each dot-folder with an app.json counts.
func ConfigFolders(root string) []string {
	var names []string
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, ".") || name == ".trash" {
			continue
		}
		if _, err := os.Lstat(filepath.Join(root, name, "app.json")); err == nil || name == DefaultConfigFolder {
			names = append(names, name)
		}
	}
	return names
}
