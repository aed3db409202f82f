//go:build unix

package overview

import (
	"os"
	"path/filepath"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

func TestASymlinkedVaultIsListedOnce(t *testing.T) {
	link, root := filepath.Join(sidecartest.Home(t), "link"), sidecartest.Vault(t, nil)
	must(t, os.Symlink(root, link))
	list(t, link)
	enable(t, root)
	if o, err := Read(); err != nil || len(o.Vaults) != 1 || !o.Vaults[0].Listed || !o.Vaults[0].Enabled {
		t.Errorf("got %+v, %v", o, err)
	}
}

func TestAVaultThatLeftASymlinkBehindHasMoved(t *testing.T) {
	moved, old := filepath.Join(sidecartest.Home(t), "moved"), sidecartest.Vault(t, nil)
	enable(t, old)
	must(t, os.Rename(old, moved))
	must(t, os.Symlink(moved, old))
	expect(t, old, "fault", "has moved to "+moved)
}
