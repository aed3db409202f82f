//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

// With no vaultlink in play, this tells a broken rig from a broken product.
func TestTheRigDrivesClaudeCode(t *testing.T) {
	root := sidecartest.Vault(t, map[string]string{"A.md": "first line\n"})
	w, path := newWorld(t).in(root), filepath.Join(root, "A.md")
	wantAll(t, w.claudePrint("add up", callBash("echo $((40+2))"))[1].news(), "42")

	c := w.claude()
	turn := c.begin("change it", callRead(path), callEdit(path, "first", "second"))
	c.answer("Do you want to", "Enter")
	wantAll(t, c.finish(turn)[1].news(), "first line")
	wantAll(t, readFile(t, path), "second line")
	wantNone(t, c.prompt("and again")[0].news(), "first line")
}
