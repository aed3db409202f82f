package discover

import (
	"os"
	"path/filepath"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

func TestEveryWayOfInstallingObsidianIsRead(t *testing.T) {
	home := sidecartest.Home(t)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "xdg"))
	var roots []string
	for _, folder := range []string{"xdg", ".config", ".var/app/md.obsidian.Obsidian/config", "snap/obsidian/current/.config", "snap/obsidian/common/.config"} {
		root := sidecartest.Vault(t, nil)
		sidecartest.Write(t, home, folder+"/obsidian/obsidian.json", listOf(root))
		roots = append(roots, root)
	}
	wantVaults(t, roots...)
}

func TestASymlinkedVaultIsGivenByItsRealPath(t *testing.T) {
	link, root := filepath.Join(sidecartest.Home(t), "link"), sidecartest.Vault(t, nil)
	if err := os.Symlink(root, link); err != nil {
		t.Fatal(err)
	}
	sidecartest.Write(t, "", Sources()[0], listOf(link, root))
	wantVaults(t, root)
}
