package installer

import (
	"errors"
	"fmt"
	"path/filepath"

	"vaultlink/assets"
	"vaultlink/installer/discover"
	"vaultlink/sidecar/settings"
)

// ObsidianPlugin is the state of our plugin in one config folder.
type ObsidianPlugin struct {
	Folder  string
	Version string // "" if it is not installed
	Current bool   // its files are the ones in this binary
	Listed  bool   // it is switched on in the list of community plugins
	Fault   error  // why its state is unknown
}

// ObsidianPlugins looks at each config folder of the vault at root.
func ObsidianPlugins(root string) []ObsidianPlugin {
	var plugins []ObsidianPlugin
	for _, config := range configFolders(root) {
		plugins = append(plugins, config.inspect())
	}
	return plugins
}

func configFolders(root string) []configFolder {
	names := discover.ConfigFolders(root)
	if len(names) == 0 {
		// The plugin is then ready when Obsidian first opens the folder.
		names = []string{discover.DefaultConfigFolder}
	}
	var folders []configFolder
	for _, name := range names {
		folders = append(folders, configFolder{root, name})
	}
	return folders
}

func (j *job) installObsidianPlugin(root string) {
	if !j.try(touchedVaults.Add(root)) {
		return
	}
	installed := false
	for _, config := range configFolders(root) {
		before := config.inspect()
		if err := config.install(before); err != nil {
			j.try(fmt.Errorf("the vault is enabled, but its Obsidian plugin is not installed: %w", err))
			continue
		}
		installed = true
		switch {
		case before.Version == "":
			j.say("Installed the Obsidian plugin in %s.", before.Folder)
		case before.Newer():
			j.say("Kept the newer Obsidian plugin %s in %s; upgrade vaultlink from %s to match it.", before.Version, before.Folder, assets.Version)
		case !before.Current:
			j.say("Updated the Obsidian plugin in %s; reload Obsidian to use it.", before.Folder)
		}
	}
	if installed && !j.settings.Vault(root).EditorSeen {
		j.say("Reload Obsidian, and turn on community plugins in its settings.")
	}
}

// mendObsidianPlugin puts back what a running Obsidian dropped before it ever
// loaded the plugin. After that, turning it off or deleting it is the user's choice.
func (j *job) mendObsidianPlugin(root string) {
	if !settings.IsFolder(root) || !j.try(touchedVaults.Add(root)) {
		return
	}
	for _, config := range configFolders(root) {
		switch plugin := config.inspect(); {
		case plugin.Fault != nil: // Enable has said so, and doctor does
		case !j.settings.Vault(root).EditorSeen:
			j.try(config.install(plugin))
		case plugin.Version != "":
			j.try(config.writePlugin(plugin))
		}
	}
}

func (j *job) removeObsidianPlugin(root string) {
	if !settings.IsFolder(root) {
		if touchedVaults.Has(root) {
			j.say("%s is missing, so its Obsidian plugin stays; if the vault has moved, disable it where it is now.", root)
		}
		return
	}
	clean := true
	for _, config := range configFolders(root) {
		// The list goes first, so that it never names a plugin that is gone.
		unlisted := j.reportRemoval(config.unlist())
		removed, err := config.removePlugin()
		if removed {
			j.say("Removed the Obsidian plugin from %s.", filepath.Join(root, config.name))
		}
		clean = j.reportRemoval(err) && unlisted && clean
	}
	if clean {
		touchedVaults.Drop(root)
	}
}

// reportRemoval says whether a step of removal is done. What we refuse to touch
// is no failure, since we would have refused to add to it too.
func (j *job) reportRemoval(err error) bool {
	if errors.Is(err, errSymlink) || errors.Is(err, errUnparsed) {
		j.say("Left alone: %v.", err)
		return true
	}
	return j.try(err)
}
