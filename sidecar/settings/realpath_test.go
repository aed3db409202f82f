package settings_test

import (
	"os"
	"path/filepath"
	"testing"

	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

// Which spellings lead to the note depends on the file system.
func TestEachSpellingOfAPathHasOneRealPath(t *testing.T) {
	root := sidecartest.Vault(t, map[string]string{"Caf\u00e9/n.md": ""})
	want := filepath.Join(root, "Caf\u00e9", "n.md")
	for _, folder := range []string{"Caf\u00e9", "caf\u00e9", "Cafe\u0301", "other"} {
		spelling := filepath.Join(root, folder, "n.md")
		_, missing := os.Stat(spelling)
		if got, err := settings.RealPath(spelling); (err == nil) != (missing == nil) || err == nil && got != want {
			t.Errorf("%q gave %q, %v", spelling, got, err)
		}
	}
}
