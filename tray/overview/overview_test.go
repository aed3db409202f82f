package overview

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vaultlink/installer/discover"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/tray/supervisor"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func list(t *testing.T, roots ...string) {
	t.Helper()
	vaults := map[string]any{}
	for _, root := range roots {
		vaults[settings.VaultID(root)] = map[string]string{"path": root}
	}
	data, err := json.Marshal(map[string]any{"vaults": vaults})
	must(t, err)
	must(t, settings.WriteFile(discover.Sources()[0], data))
}

func enable(t *testing.T, root string, private ...string) {
	t.Helper()
	must(t, settings.UpdateVault(root, func(v *settings.Vault) { v.Enabled, v.Private = true, private }))
}

func publish(t *testing.T, status control.Status) {
	t.Helper()
	claim, err := control.ClaimVault(status.Path)
	must(t, err)
	t.Cleanup(claim.Release)
	must(t, claim.Publish(status, "token"))
}

// expect checks a vault's summary, and that each sentence of its advice holds its part.
func expect(t *testing.T, root, summary string, advice ...string) {
	t.Helper()
	o, err := Read()
	must(t, err)
	i := slices.IndexFunc(o.Vaults, func(v Vault) bool { return v.Path == root })
	if i < 0 {
		t.Fatalf("%s is not in %+v", root, o)
	}
	if v := o.Vaults[i]; v.Summary() != summary || !slices.EqualFunc(v.Advice(), advice, strings.Contains) {
		t.Errorf("got %q %q, want %q %q", v.Summary(), v.Advice(), summary, advice)
	}
}

func TestAVaultFromListedToConnected(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, nil)
	list(t, root)
	expect(t, root, "off")
	enable(t, root)
	expect(t, root, "off", "start `vaultlink`", "reload Obsidian, and turn on community plugins")
	must(t, settings.UpdateVault(root, func(v *settings.Vault) { v.EditorSeen = true }))

	post, err := supervisor.TakePost(t.Context())
	must(t, err)
	defer post.Leave()
	expect(t, root, "indexing")
	must(t, post.Publish(map[string]string{root: "it keeps stopping"}))
	expect(t, root, "fault", "it keeps stopping")
	publish(t, control.Status{Path: root, State: control.StateReady, PID: 1, Agents: 2, Editor: true})
	expect(t, root, "2 agents, Obsidian connected")
}

func TestAPlainFolderMustFirstBeOpenedInObsidian(t *testing.T) {
	root := filepath.Join(sidecartest.Home(t), "plain")
	sidecartest.Write(t, root, "A.md", "")
	enable(t, root)
	expect(t, root, "off", "start `vaultlink`", "open this folder as a vault")
}

func TestAForegroundSidecarIsShownWithItsVersion(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, nil)
	publish(t, control.Status{Path: root, State: control.StateReady, PID: 1, Version: "0.0.1"})
	expect(t, root, "ready", "its sidecar is version 0.0.1")
}

func TestMissingAndMovedVaults(t *testing.T) {
	home := sidecartest.Home(t)
	old, moved := sidecartest.Vault(t, nil), filepath.Join(home, "moved")
	list(t, old)
	must(t, os.Rename(old, moved))
	expect(t, old, "off", "the folder is missing")
	enable(t, old, "Journal/**")
	expect(t, old, "fault", "enable it at its new place")
	enable(t, moved, "Journal/**")
	expect(t, moved, "off", "start `vaultlink`", "reload Obsidian", "restrictions of the missing vault "+old)

	must(t, settings.UpdateVault(old, func(v *settings.Vault) { v.Private, v.Sharing = nil, false }))
	expect(t, moved, "off", "start `vaultlink`", "reload Obsidian")
	must(t, settings.UpdateVault(moved, func(v *settings.Vault) { v.Sharing = false }))
	expect(t, moved, "off", "start `vaultlink`", "reload Obsidian", "restrictions of the missing vault "+old)
}

func TestDamagedFilesHideNoRunningVault(t *testing.T) {
	sidecartest.Home(t)
	publish(t, control.Status{Path: sidecartest.Vault(t, nil), State: control.StateReady, PID: 1})
	must(t, settings.WriteFile(settings.Path(), []byte("{")))
	must(t, settings.WriteFile(discover.Sources()[0], []byte("{")))
	if o, err := Read(); err == nil || len(o.Problems) != 1 || len(o.Vaults) != 1 {
		t.Errorf("got %+v, %v", o, err)
	}
}

func TestLabelsTellNamesakesApart(t *testing.T) {
	want := map[string]string{}
	for root, label := range map[string]string{
		"/a/Work":       "Work",
		"/a/Work/Inner": "Inner",
		"/a/home/Notes": "Notes (home)",
		"/a/sync/Notes": "Notes (a/sync)",
		"/b/sync/Notes": "Notes (b/sync)",
		"/sync/Notes":   "Notes (sync)",
		"/Notes":        "Notes",
		"/a/Caf\u00e9":  "Caf\u00e9 (a)",
		"/b/Cafe\u0301": "Cafe\u0301 (b)",
	} {
		want[filepath.FromSlash(root)] = filepath.FromSlash(label)
	}
	if got := labels(slices.Collect(maps.Keys(want))); !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
