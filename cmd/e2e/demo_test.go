//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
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
