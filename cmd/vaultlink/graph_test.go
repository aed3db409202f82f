package main

import (
	"bytes"
	"encoding/json"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

func TestGraph(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, map[string]string{
		"a.md":        "---\nup: [\"[[B]]\"]\ntags: [One]\n---\n## Title\n![[gone.png]] #two ^ID\n",
		"sub/b.md":    "",
		".trash/c.md": "[[a]]",
	})
	run := func(args ...string) []byte {
		out, err := runCommand(t, "graph", append([]string{root}, args...)...)
		if err != nil {
			t.Fatal(err)
		}
		return []byte(out)
	}
	if got, want := string(run()), "a.md:2: B -> sub/b.md\na.md:6: gone.png -> (unresolved)\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	const want = `{"notes":{"a.md":{"links":[` +
		`{"target":"B","embed":false,"line":2,"resolved":"sub/b.md","property":"up.0"},` +
		`{"target":"gone.png","embed":true,"line":6,"resolved":null,"property":null}],` +
		`"headings":[{"text":"Title","level":2,"line":5}],"blocks":["id"],"tags":["one","two"]},` +
		`"sub/b.md":{"links":[],"headings":[],"blocks":[],"tags":[]}}}`
	var got bytes.Buffer
	if err := json.Compact(&got, run("--json")); err != nil || got.String() != want {
		t.Errorf("got %s, %v", &got, err)
	}

	sidecartest.Write(t, root, "sub/b.md", "---\nprivate: true\n---\n[[a]]")
	t.Setenv("CLAUDECODE", "1")
	if got := run("--json"); bytes.Contains(got, []byte("b.md")) || !bytes.Contains(got, []byte("gone.png")) {
		t.Errorf("an agent's shell got %s", got)
	}
}
