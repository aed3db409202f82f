//go:build !windows && !darwin

package discover

import (
	"os"
	"path/filepath"
)

func obsidianFolders(home string) []string {
	var folders []string
	if config, err := os.UserConfigDir(); err == nil {
		folders = append(folders, filepath.Join(config, "obsidian"))
	}
	// Obsidian may have been started without our XDG_CONFIG_HOME.
	return append(folders,
		filepath.Join(home, ".config/obsidian"),
		filepath.Join(home, ".var/app/md.obsidian.Obsidian/config/obsidian"),
		filepath.Join(home, "snap/obsidian/current/.config/obsidian"),
		filepath.Join(home, "snap/obsidian/common/.config/obsidian"),
	)
}
