package installer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/mod/semver"

	"vaultlink/assets"
	obsidianplugin "vaultlink/assets/obsidian-plugin"
	"vaultlink/installer/receipt"
	"vaultlink/sidecar/settings"
)

const manifestName = "manifest.json"

// pluginFiles ends with the manifest, which is what makes Obsidian see a plugin.
var pluginFiles = []string{"main.js", "styles.css", manifestName}

var errUnparsed = errors.New("vaultlink does not change a file that it cannot parse; mend or delete it")

// configFolder is one of a vault's config folders, such as .obsidian.
type configFolder struct{ root, name string }

func (c configFolder) listName() string { return filepath.Join(c.name, "community-plugins.json") }

func (c configFolder) pluginName(file string) string {
	return filepath.Join(c.name, "plugins", obsidianplugin.ID, file)
}

// pluginFolder refuses any symlink in the folder's own place, since even one that
// stays in the vault leads to files that are not ours.
func (c configFolder) pluginFolder() (string, error) {
	folder, err := confine(c.root, c.pluginName(""))
	if _, plain := os.Readlink(folder); err == nil && plain == nil {
		return "", fmt.Errorf("%s is a symlink, and %w", folder, errSymlink)
	}
	return folder, err
}

// Newer says whether a later vaultlink installed the plugin, as happens when a
// vault is synced between machines. Replacing it would start a tug of war.
func (p ObsidianPlugin) Newer() bool { return semver.Compare("v"+p.Version, "v"+assets.Version) > 0 }

func (c configFolder) inspect() ObsidianPlugin {
	plugin := ObsidianPlugin{Folder: filepath.Join(c.root, c.pluginName("")), Current: true}
	if _, plugin.Fault = c.pluginFolder(); plugin.Fault != nil {
		return plugin
	}
	for _, name := range pluginFiles {
		have, _ := readVaultFile(c.root, c.pluginName(name))
		want, _ := fs.ReadFile(obsidianplugin.FS, name)
		plugin.Current = plugin.Current && bytes.Equal(have, want)
		if name == manifestName && len(have) > 0 {
			var manifest struct{ Version string }
			if err := json.Unmarshal(bytes.TrimPrefix(have, []byte(byteOrderMark)), &manifest); err != nil {
				plugin.Fault = fmt.Errorf("%s is damaged, and %w", filepath.Join(plugin.Folder, name), errUnparsed)
			}
			plugin.Version = manifest.Version
		}
	}
	list, _, err := c.readList()
	plugin.Listed, plugin.Fault = list.has(obsidianplugin.ID), cmp.Or(plugin.Fault, err)
	return plugin
}

// readList gives the list, an empty one if there is none, and where it is stored.
func (c configFolder) readList() (list pluginList, path string, err error) {
	path = filepath.Join(c.root, c.listName())
	text, err := readVaultFile(c.root, c.listName())
	if errors.Is(err, fs.ErrNotExist) {
		return pluginList{text: []byte("[]")}, path, nil
	}
	if err != nil {
		return list, path, err
	}
	if list, err = parseList(text); err != nil {
		return list, path, fmt.Errorf("%s is damaged (%w), and %w", path, err, errUnparsed)
	}
	// Config folders may share one list by a symlink, which must stay one.
	if _, plain := os.Readlink(path); plain == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	return list, path, err
}

func (c configFolder) install(found ObsidianPlugin) error {
	if found.Fault != nil {
		return found.Fault
	}
	if err := c.writePlugin(found); err != nil {
		return err
	}
	list, path, err := c.readList()
	if err != nil {
		return err
	}
	if list.has(obsidianplugin.ID) {
		_ = os.Remove(path + draftSuffix) // of a killed unlist
		return nil
	}
	if err := receipt.Expect(path); err != nil {
		return err
	}
	return writeVaultFile(path, list.with(obsidianplugin.ID))
}

func (c configFolder) writePlugin(found ObsidianPlugin) error {
	if found.Current || found.Newer() {
		return nil
	}
	for _, name := range pluginFiles {
		data, err := fs.ReadFile(obsidianplugin.FS, name)
		if err != nil {
			return err
		}
		if err := writeVaultFile(filepath.Join(found.Folder, name), data); err != nil {
			receipt.Prune(found.Folder)
			return fmt.Errorf("%w; check that the vault is writable and its disk has room", err)
		}
	}
	return nil
}

// unlist takes our entry out of the list, and the list too if it was made for that entry.
func (c configFolder) unlist() error {
	list, path, err := c.readList()
	if err != nil {
		return err
	}
	_ = os.Remove(path + draftSuffix)
	rest := list.without(obsidianplugin.ID)
	if others, _ := parseList(rest); len(others.entries) == 0 && receipt.Made.Has(path) {
		_, err = removeVaultFile(path)
	} else if list.has(obsidianplugin.ID) {
		err = writeVaultFile(path, rest)
	}
	if err == nil {
		receipt.Made.Drop(path)
	}
	return err
}

// removePlugin leaves any file that the user has put in the plugin's folder.
func (c configFolder) removePlugin() (removed bool, err error) {
	folder, err := c.pluginFolder()
	if err != nil {
		return false, err
	}
	// data.json is where Obsidian keeps a plugin's settings.
	for _, name := range append([]string{"data.json"}, pluginFiles...) {
		found, err := removeVaultFile(filepath.Join(folder, name))
		if err != nil {
			return removed, fmt.Errorf("cannot remove the Obsidian plugin: %w", err)
		}
		removed = removed || found
	}
	// The folder is ours by its name, even if sync or a move brought it here.
	if settings.IsFolder(folder) && os.Remove(folder) != nil {
		return removed, nil //nolint:nilerr // it holds files of the user's
	}
	receipt.Made.Drop(folder)
	receipt.Prune(filepath.Dir(folder))
	return removed, nil
}
