package installer

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

func TestTheClaudePluginGoesWithTheLastVault(t *testing.T) {
	home := newHome(t)
	sidecartest.Write(t, home, ".claude/settings.json", "{}")
	config := filepath.Join(home, ".claude")
	before := tree(t, config)
	first, second := sidecartest.Vault(t, nil), sidecartest.Vault(t, nil)
	wantIn(t, do(t, Enable, first), "Installed the Claude Code plugin in "+filepath.Join(config, "skills", "vaultlink"))
	do(t, Enable, second)
	do(t, Disable, first)
	must(t, CheckClaudePlugin(ClaudePluginFolder()))
	do(t, Disable, second)
	wantTree(t, config, before)
}

func TestTheClaudePluginFollowsTheConfigFolderAndTheBinary(t *testing.T) {
	home, config := newHome(t), t.TempDir()
	before := tree(t, config)
	root := sidecartest.Vault(t, nil)
	t.Setenv("CLAUDE_CONFIG_DIR", config)
	do(t, Enable, root)
	folder := ClaudePluginFolder()

	t.Setenv("CLAUDE_CONFIG_DIR", "") // as for a tray that starts at login
	moved := runFrom(t, "second place")
	if CheckClaudePlugin(folder) == nil {
		t.Error("a plugin that names the old place passed")
	}
	mendPlugins(t)
	wantIn(t, read(t, config, "skills/vaultlink/hooks/hooks.json"), strconv.Quote(moved))
	if settings.IsFolder(filepath.Join(home, ".claude")) {
		t.Error("the default config folder was made")
	}
	do(t, Disable, root)
	wantTree(t, config, before)
}

func TestEnableMendsThePluginInEveryConfigFolder(t *testing.T) {
	newHome(t)
	root, first := sidecartest.Vault(t, nil), ClaudePluginFolder()
	do(t, Enable, root)
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	runFrom(t, "go-build123")
	if said := do(t, Enable, root); strings.Count(said, "a copy") != 1 {
		t.Errorf("enable said:\n%s", said)
	}
	must(t, CheckClaudePlugin(first))
	must(t, CheckClaudePlugin(ClaudePluginFolder()))
}

func TestUnderGoRunThePluginNamesACopyThatLasts(t *testing.T) {
	home := newHome(t)
	temporary := runFrom(t, "go-build123")
	wantIn(t, do(t, Enable, sidecartest.Vault(t, nil)), "a copy")
	must(t, os.Remove(temporary))
	wantIn(t, read(t, home, hooksFile), strconv.Quote(filepath.Join(home, ".vaultlink", "bin", "vaultlink")))
	wantIn(t, read(t, home, ".vaultlink/bin/vaultlink"), "the program in go-build123")
}

func TestAnotherSkillOfOurNameIsLeftAlone(t *testing.T) {
	home := newHome(t)
	sidecartest.Write(t, home, ".claude/skills/vaultlink/.mcp.json", "mine")
	config, root := filepath.Join(home, ".claude"), sidecartest.Vault(t, nil)
	before := tree(t, config)
	wantRefusal(t, root, "holds something else")
	do(t, Disable, root)
	wantTree(t, config, before)
}
