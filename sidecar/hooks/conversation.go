package hooks

import (
	"slices"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/hooks/incoming"
	"vaultlink/sidecar/settings"
)

// Vaults gives the vaults that the calling agent's conversation belongs to:
// that of its launch line, then the enabled one in which it started.
func Vaults(s settings.Settings, cwd string) []string {
	var roots []string
	if root, ok := launchedVault(s); ok {
		roots = append(roots, root)
	}
	if root, ok := incoming.StartVault(s, cwd); ok {
		roots = append(roots, root)
	}
	return slices.Compact(roots)
}

func launchedVault(s settings.Settings) (root string, ok bool) {
	port := incoming.LaunchPort()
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
	if root, ok := s.Locate(incoming.StartFolder(cwd)); ok {
		s.Vaults[root] = cautious
	}
	return s
}
