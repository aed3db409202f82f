package discover

import "path/filepath"

func obsidianFolders(home string) []string {
	return []string{filepath.Join(home, "Library/Application Support/obsidian")}
}
