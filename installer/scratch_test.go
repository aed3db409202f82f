package installer

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/installer/program"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

const (
	listFile     = ".obsidian/community-plugins.json"
	manifestFile = ".obsidian/plugins/vaultlink/manifest.json"
	scriptFile   = ".obsidian/plugins/vaultlink/main.js"
	hooksFile    = ".claude/skills/vaultlink/hooks/hooks.json"
)

// newHome gives a scratch home, with vaultlink installed somewhere else.
func newHome(t *testing.T) string {
	t.Helper()
	runFrom(t, "first place")
	return sidecartest.Home(t)
}

// runFrom has the program live in a new folder of that name.
func runFrom(t *testing.T, folder string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), folder, "vaultlink")
	sidecartest.Write(t, filepath.Dir(path), "vaultlink", "the program in "+folder)
	self := program.Self
	program.Self = func() (string, error) { return path, nil }
	t.Cleanup(func() { program.Self = self })
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// do runs Enable or Disable, which must succeed, and gives what it said.
func do(t *testing.T, change func(string) ([]string, error), root string) string {
	t.Helper()
	said, err := change(root)
	must(t, err)
	return strings.Join(said, "\n")
}

// mendPlugins is Mend without start at login, which on Windows no scratch home contains.
func mendPlugins(t *testing.T) {
	t.Helper()
	_, err := perform((*job).mendPlugins)
	must(t, err)
}

func read(t *testing.T, root, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(root, name))
	must(t, err)
	return string(data)
}

func vaultSettings(t *testing.T, root string) settings.Vault {
	t.Helper()
	s, err := settings.Load()
	must(t, err)
	return s.Vault(root)
}

// tree gives the mode and content of everything under root.
func tree(t *testing.T, root string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		must(t, err)
		info, err := entry.Info()
		must(t, err)
		if files[name] = info.Mode().String(); entry.Type().IsRegular() {
			files[name] += read(t, root, name)
		}
		return nil
	}))
	return files
}

func wantTree(t *testing.T, root string, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, tree(t, root)); diff != "" {
		t.Errorf("%s changed:\n%s", root, diff)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func wantRefusal(t *testing.T, root string, parts ...string) {
	t.Helper()
	_, err := Enable(root)
	if err == nil {
		t.Fatal("Enable reported no fault")
	}
	wantIn(t, err.Error(), parts...)
}

func wantWorkingPlugins(t *testing.T, root string, count int) {
	t.Helper()
	plugins := ObsidianPlugins(root)
	for _, plugin := range plugins {
		if plugin.Fault != nil || !plugin.Current || !plugin.Listed || len(plugins) != count {
			t.Errorf("want %d working plugins, got %+v", count, plugins)
		}
	}
}
