package installer

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

func TestDisableLeavesTheVaultAsEnableFoundIt(t *testing.T) {
	for name, c := range map[string]struct {
		files   map[string]string
		plugins int
	}{
		"a plain folder":        {nil, 1},
		"a new vault":           {map[string]string{".obsidian/app.json": "{}"}, 1},
		"an empty list":         {map[string]string{listFile: "[]"}, 1},
		"other plugins":         {map[string]string{listFile: "\ufeff[\r\n  \"a\"\r\n]\r\n", listFile + "2": "a backup", ".obsidian/plugins/a/main.js": "a"}, 1},
		"another config folder": {map[string]string{".work/app.json": "{}", ".trash/app.json": "{}", ".git/HEAD": ""}, 1},
		"two config folders":    {map[string]string{".work/app.json": "{}", ".obsidian/app.json": "{}"}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			home, root := newHome(t), t.TempDir()
			for path, text := range c.files {
				sidecartest.Write(t, root, path, text)
			}
			before := tree(t, root)
			wantIn(t, do(t, Enable, root), "Installed the Obsidian plugin", "Reload Obsidian", "community plugins")
			wantWorkingPlugins(t, root, c.plugins)
			enabled := tree(t, root)
			for path, content := range enabled {
				ours := strings.Contains(path, "/plugins/vaultlink") || strings.HasSuffix(path, "/community-plugins.json")
				if content != before[path] && content[0] != 'd' && !ours || strings.Contains(content, home) || strings.Contains(content, root) {
					t.Errorf("%s should not have changed, or names this machine", path)
				}
			}
			if said := do(t, Enable, root); strings.Contains(said, "Installed") || strings.Contains(said, "Updated") {
				t.Errorf("a second Enable said:\n%s", said)
			}
			wantTree(t, root, enabled)
			do(t, Disable, root)
			wantTree(t, root, before)
		})
	}
}

func TestDisableKeepsWhatTheUserHasAddedSince(t *testing.T) {
	newHome(t)
	root := sidecartest.Vault(t, nil)
	must(t, os.Mkdir(filepath.Join(root, ".obsidian/plugins"), 0o755))
	do(t, Enable, root)
	sidecartest.Write(t, root, listFile, `["vaultlink","a"]`)
	sidecartest.Write(t, root, ".obsidian/plugins/vaultlink/notes.txt", "mine")
	must(t, settings.UpdateVault(root, func(v *settings.Vault) { v.Private, v.EditorSeen = []string{"Diary/**"}, true }))
	do(t, Disable, root)
	wantIn(t, read(t, root, listFile)+read(t, root, ".obsidian/plugins/vaultlink/notes.txt"), `["a"]mine`)
	if vault := vaultSettings(t, root); vault.Enabled || vault.EditorSeen {
		t.Errorf("the settings are %+v", vault)
	}
	wantIn(t, do(t, Enable, root), "Diary/**")
}

func TestAFileThatDoesNotParseIsKept(t *testing.T) {
	for _, c := range [][2]string{{listFile, `["a",`}, {listFile, ``}, {listFile, `null`}, {listFile, `{}`}, {manifestFile, `{"version":`}} {
		newHome(t)
		root := sidecartest.Vault(t, map[string]string{c[0]: c[1]})
		before := tree(t, root)
		wantRefusal(t, root, filepath.FromSlash(c[0]), "the vault is enabled", "mend or delete it")
		mendPlugins(t)
		wantTree(t, root, before)
		if do(t, Disable, root); c[0] == listFile {
			wantTree(t, root, before)
		}
	}
}

func TestAnOlderPluginIsUpdatedAndANewerOneKept(t *testing.T) {
	newHome(t)
	root := sidecartest.Vault(t, map[string]string{manifestFile: `{"version":"0.0.9"}`, scriptFile: "old"})
	wantIn(t, do(t, Enable, root), "Updated the Obsidian plugin")
	wantWorkingPlugins(t, root, 1)

	sidecartest.Write(t, root, manifestFile, `{"version":"100.0.0"}`)
	before := tree(t, root)
	wantIn(t, do(t, Enable, root), "newer Obsidian plugin 100.0.0", "upgrade vaultlink")
	wantTree(t, root, before)
}

func TestMendRestoresADroppedEntryOnlyUntilThePluginHasConnected(t *testing.T) {
	newHome(t)
	root := sidecartest.Vault(t, nil)
	do(t, Enable, root)
	sidecartest.Write(t, root, listFile, `[]`)
	mendPlugins(t)
	wantWorkingPlugins(t, root, 1)

	must(t, settings.UpdateVault(root, func(v *settings.Vault) { v.EditorSeen = true }))
	sidecartest.Write(t, root, listFile, `[]`)
	sidecartest.Write(t, root, scriptFile, "old")
	mendPlugins(t)
	if plugin := ObsidianPlugins(root)[0]; !plugin.Current || plugin.Listed {
		t.Errorf("want it updated and left off, got %+v", plugin)
	}
}

func TestAMovedVaultCanBeDisabledAtBothPlaces(t *testing.T) {
	newHome(t)
	root := sidecartest.Vault(t, map[string]string{listFile: "[]", ".obsidian/plugins/a/main.js": "a"})
	before := tree(t, root)
	do(t, Enable, root)
	must(t, os.Rename(root, root+"2"))
	mendPlugins(t)
	wantRefusal(t, root, "there is no folder")
	wantIn(t, do(t, Disable, root), "is missing")
	if settings.IsFolder(root) || vaultSettings(t, root).Enabled {
		t.Error("the missing vault was made again, or is still enabled")
	}
	do(t, Disable, root+"2")
	wantTree(t, root+"2", before)
}

func TestWhatAKilledInstallLeftIsRemoved(t *testing.T) {
	newHome(t)
	root := sidecartest.Vault(t, nil)
	before := tree(t, root)
	do(t, Enable, root)
	for _, name := range []string{listFile, manifestFile} {
		must(t, os.Rename(filepath.Join(root, name), filepath.Join(root, name+draftSuffix)))
	}
	do(t, Disable, root)
	wantTree(t, root, before)
}

func TestInstallsAtOnceDoNotCollide(t *testing.T) {
	newHome(t)
	root := sidecartest.Vault(t, nil)
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			if _, err := Enable(root); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if list := read(t, root, listFile); list != `["vaultlink"]` {
		t.Errorf("the list is %s", list)
	}
}

func TestDamagedSettingsStopEveryChange(t *testing.T) {
	home := newHome(t)
	root := sidecartest.Vault(t, nil)
	sidecartest.Write(t, home, ".vaultlink/settings.json", "{")
	vaultBefore, homeBefore := tree(t, root), tree(t, home)
	wantRefusal(t, root, "damaged")
	if _, err := Uninstall(t.Context(), true); err == nil {
		t.Error("Uninstall went ahead")
	}
	wantTree(t, root, vaultBefore)
	wantTree(t, home, homeBefore)
}
