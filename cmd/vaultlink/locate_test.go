package main

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/vault"
)

func TestAPlainFolderStandsForAVault(t *testing.T) {
	home := sidecartest.Home(t)
	for _, path := range []string{".claude/settings.json", "ruled/.claude/settings.json", "ruled/sub/A.md", "bare/sub/A.md"} {
		sidecartest.Write(t, home, path, "{}")
	}
	for _, c := range []struct{ from, path, want string }{
		{"ruled", "sub/A.md", "ruled"},
		{"bare", "../ruled/sub/A.md", "ruled"},
		{"bare", filepath.Join(home, "ruled", "sub", "A.md"), "ruled"},
		{".", "ruled/sub/A.md", "ruled"},
		{"bare", "sub/A.md", "bare"},
		{".", "bare/sub/A.md", "bare/sub"},
		{".", "bare", "bare"},
	} {
		t.Chdir(filepath.Join(home, c.from))
		if root, _, err := pathArgument(c.path); root != filepath.Join(home, c.want) {
			t.Errorf("%+v gives %s, %v", c, root, err)
		}
	}
}

func TestPausingAFolderPausesItsVault(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, map[string]string{"sub/A.md": "", "inner/.obsidian/app.json": "{}"})
	sub, inner := filepath.Join(root, "sub"), filepath.Join(root, "inner")
	if err := settings.UpdateVault(inner, func(v *settings.Vault) { v.Enabled = true }); err != nil {
		t.Fatal(err)
	}
	out, err := runCommand(t, "pause", sub)
	if s, _ := settings.Load(); err != nil || !s.Vault(root).Paused || !strings.Contains(out, inner+" overlaps it") {
		t.Errorf("got %q, %v", out, err)
	}
	if err := withdrawn(sub, true); !errors.Is(err, vault.ErrPaused) {
		t.Errorf("mcp of the folder gets %v", err)
	}
}

func TestTheModelIsNotToldWhatIsWrongWithTheSettings(t *testing.T) {
	sidecartest.Home(t)
	sidecartest.Write(t, settings.Dir(), "settings.json", `{"version":1,"vaults":{"x":{"private":["[Taxes"]}}}`)
	if err := withdrawn(sidecartest.Vault(t, nil), true); err == nil || strings.Contains(err.Error(), "Taxes") {
		t.Errorf("got %v", err)
	}
}
