package discover

import (
	"cmp"
	"os"
	"path/filepath"
)

func obsidianFolders(home string) []string {
	roaming := cmp.Or(os.Getenv("APPDATA"), filepath.Join(home, "AppData", "Roaming"))
	return []string{filepath.Join(roaming, "Obsidian")}
}
