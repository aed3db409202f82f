//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

func TestTheModelHearsOnlyWhatItsEditBroke(t *testing.T) {
	old := "# Plan\n"
	for i := range 50 {
		old += fmt.Sprintf("[[Gone %d]]\n", i)
	}
	const name = "My Nöte 100%.md"
	root := sidecartest.Vault(t, map[string]string{name: old, "Rain tank.md": "", "B.md": "[[My Nöte 100%#Plan]]"})
	w, path := newWorld(t), filepath.Join(root, name)
	w.serve(root)
	c := w.claudeIn(root, "--permission-mode", "acceptEdits", "--allowedTools", "mcp__ide__getDiagnostics")

	requests := c.prompt("add a link", callRead(path), callEdit(path, "# Plan", "A new line, with [[Rain tnak]].\n# Plan"), callBash("true"))
	wantAll(t, requests[2].news(), "<new-diagnostics>", "[Line 1:18]", "Did you mean [[Rain tank]]?")
	if told := requests[3].history(); strings.Count(told, "[unresolved-link]") != 1 {
		t.Errorf("want exactly one finding in:\n%s", told)
	}

	// With no plugin, and so no hooks, the socket also tells of links in other notes.
	news := c.prompt("rename the heading", callEdit(path, "# Plan", "# Aim"))[1].news()
	wantAll(t, news, "[inbound-link-broken]", "B.md:1")
	wantNone(t, news, "[unresolved-link]")

	// The model's own call is told from the CLI's, and gets the old problems too.
	news = c.prompt("list them all", callTool("mcp__ide__getDiagnostics", object{}))[1].news()
	wantAll(t, news, "Gone 0", "Gone 49", "Rain tnak")
}
