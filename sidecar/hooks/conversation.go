package hooks

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
)

// Vaults gives the vaults that the calling agent's conversation belongs to:
// that of its launch line, then the enabled one in which it started.
func Vaults(s settings.Settings, cwd string) []string {
	var roots []string
	if root, ok := launchedVault(s); ok {
		roots = append(roots, root)
	}
	if root, ok := settings.Innermost(startFolder(cwd), func(folder string) bool { return s.Vaults[folder].Enabled }); ok {
		roots = append(roots, root)
	}
	return slices.Compact(roots)
}

// startFolder prefers the variable, because cwd follows the shell's cd.
func startFolder(cwd string) string {
	folder, _ := filepath.Abs(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), cwd))
	return folder
}

func launchedVault(s settings.Settings) (root string, ok bool) {
	port, _ := strconv.Atoi(os.Getenv("CLAUDE_CODE_SSE_PORT"))
	if port == 0 {
		return "", false
	}
	for _, sidecar := range control.Running() {
		if sidecar.Status.Port == port {
			return sidecar.Status.Path, true
		}
	}
	for root, vault := range s.Vaults {
		if vault.Enabled && vault.Port == port {
			return root, true
		}
	}
	return "", false
}

// cautiousSettings stand in for damaged ones. Each vault in sight counts as
// enabled, so that it is screened, and as paused, so that nothing of it is sent.
func cautiousSettings(cwd string) settings.Settings {
	s := settings.Defaults()
	cautious := settings.Vault{Enabled: true, Paused: true}
	for _, sidecar := range control.Running() {
		s.Vaults[sidecar.Status.Path] = cautious
	}
	if root, ok := s.Locate(startFolder(cwd)); ok {
		s.Vaults[root] = cautious
	}
	return s
}
