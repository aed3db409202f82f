//go:build unix

package installer

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

func link(t *testing.T, root, name, target string) {
	t.Helper()
	path := filepath.Join(root, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.RemoveAll(path))
	must(t, os.Symlink(target, path))
}

func TestNothingIsWrittenOrDeletedThroughALinkThatLeavesTheVault(t *testing.T) {
	for _, name := range []string{".obsidian", ".obsidian/plugins", ".obsidian/plugins/vaultlink", listFile, listFile + draftSuffix, scriptFile, manifestFile} {
		for _, kind := range []string{"absolute", "relative", "dangling"} {
			t.Run(name+" "+kind, func(t *testing.T) {
				newHome(t)
				root := sidecartest.Vault(t, nil)
				outside := sidecartest.Vault(t, map[string]string{
					listFile: `["vaultlink"]`, listFile + draftSuffix: "theirs", scriptFile: "theirs", manifestFile: `{"version":"0.0.1"}`,
				})
				target := filepath.Join(outside, name)
				switch kind {
				case "relative":
					target, _ = filepath.Rel(filepath.Dir(filepath.Join(root, name)), target)
				case "dangling":
					target = filepath.Join(outside, "missing")
				}
				before := tree(t, outside)
				link(t, root, name, target)
				if _, err := Enable(root); err != nil {
					wantIn(t, err.Error(), "symlink", "by hand")
				} else {
					wantWorkingPlugins(t, root, 1)
				}
				must(t, Mend())
				wantTree(t, outside, before)
				link(t, root, name, target)
				do(t, Disable, root)
				wantTree(t, outside, before)
			})
		}
	}
}

func TestOurFolderMayNotLeadToAnotherPlugin(t *testing.T) {
	newHome(t)
	root := sidecartest.Vault(t, map[string]string{".obsidian/plugins/a/main.js": "theirs"})
	link(t, root, ".obsidian/plugins/vaultlink", "a")
	before := tree(t, root)
	wantRefusal(t, root, "symlink")
	do(t, Disable, root)
	wantTree(t, root, before)
}

func TestConfigFoldersMayShareFilesInsideTheVault(t *testing.T) {
	newHome(t)
	root := sidecartest.Vault(t, map[string]string{listFile: `["a"]`, ".obsidian/plugins/a/main.js": "a", ".laptop/app.json": "{}"})
	must(t, os.Chmod(filepath.Join(root, listFile), 0o640))
	link(t, root, ".laptop/plugins", "../.obsidian/plugins")
	link(t, root, ".laptop/community-plugins.json", "../"+listFile)
	before := tree(t, root)
	do(t, Enable, root)
	wantWorkingPlugins(t, root, 2)
	do(t, Disable, root)
	wantTree(t, root, before)
}

func TestAPipeInPlaceOfTheListIsNotOpened(t *testing.T) {
	newHome(t)
	root := sidecartest.Vault(t, nil)
	must(t, syscall.Mkfifo(filepath.Join(root, listFile), 0o644))
	wantRefusal(t, root, "not a plain file")
}
