package installer

import (
	"os"
	"path/filepath"

	obsidianplugin "vaultlink/assets/obsidian-plugin"
	"vaultlink/installer/discover"
)

// AddObsidianPlugin puts the plugin in a temporary vault of our own making. It
// keeps no record, since the whole vault will be deleted.
func AddObsidianPlugin(root string) error {
	config := filepath.Join(root, discover.DefaultConfigFolder)
	if err := os.CopyFS(filepath.Join(config, "plugins", obsidianplugin.ID), obsidianplugin.FS); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(config, "community-plugins.json"), []byte(`["`+obsidianplugin.ID+`"]`), 0o600)
}
