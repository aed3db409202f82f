package discover

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/sidecar/sidecartest"
)

func listOf(paths ...string) string {
	vaults := map[string]any{}
	for i, path := range paths {
		vaults[string(rune('a'+i))] = map[string]any{"path": path, "ts": 1700000000000, "open": true}
	}
	data, _ := json.Marshal(map[string]any{"vaults": vaults, "frame": "hidden"})
	return string(data)
}

func wantVaults(t *testing.T, want ...string) {
	t.Helper()
	got, err := Vaults()
	slices.Sort(want)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestListedVaultsComeOnceEachEvenIfNestedOrMissing(t *testing.T) {
	home := sidecartest.Home(t)
	wantVaults(t)
	root := sidecartest.Vault(t, map[string]string{"inner/A.md": ""})
	inner, missing := filepath.Join(root, "inner"), filepath.Join(home, "gone")
	sidecartest.Write(t, "", Sources()[0], "\ufeff"+listOf(root, root+"/", inner, missing, "", "relative"))
	wantVaults(t, root, inner, missing)
}

func TestADamagedEntryIsNamedAndHidesNoOther(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, nil)
	sidecartest.Write(t, "", Sources()[0], strings.Replace(listOf(root), `"a":`, `"0":7,"a":`, 1))
	got, err := Vaults()
	if err == nil || !strings.Contains(err.Error(), Sources()[0]) || !slices.Equal(got, []string{root}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestConfigFoldersAreDotFoldersWithAnAppFile(t *testing.T) {
	root := sidecartest.Vault(t, map[string]string{".work/app.json": "{}", ".trash/app.json": "{}", "code/app.json": "{}", ".git/HEAD": "", ".hidden": ""})
	if diff := cmp.Diff([]string{".obsidian", ".work"}, ConfigFolders(root)); diff != "" {
		t.Error(diff)
	}
}
