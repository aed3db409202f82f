//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

func TestTheDemoLeavesNoFileBehind(t *testing.T) {
	w := newWorld(t)
	demo := w.start("demo")
	await(t, "the demo's lock", func() bool {
		locks, _ := filepath.Glob(filepath.Join(w.home, ".claude", "ide", "*.lock"))
		return len(locks) > 0
	})
	demo.signal(os.Interrupt)
	demo.wait()
	for _, folder := range []string{w.home, w.tmp} {
		for path := range sidecartest.Files(t, folder) {
			t.Errorf("%s is left", path)
		}
	}
}

func TestTheDemoIsNotPausedByAVaultThatHasGone(t *testing.T) {
	w, root := enabledVault(t, nil)
	w.run("pause")
	must(t, os.RemoveAll(root))
	w = w.in(w.home)
	w.start("demo")
	var status string
	await(t, "the demo's vault to be indexed", func() bool {
		files, _ := filepath.Glob(filepath.Join(w.home, ".vaultlink", "run", "*.json"))
		for _, file := range files {
			status = readFile(t, file)
		}
		return status != "" && !strings.Contains(status, `"indexing"`)
	})
	wantAll(t, status, `"ready"`)
}
