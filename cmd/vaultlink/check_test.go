package main

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

func TestCheck(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, map[string]string{
		"Clean.md": "", "Hint.md": "# A\n# A\n", "sub/Bad.md": "\n😀 [[Gone]]\n", "Secret.md": "---\nprivate: true\n---\n[[Hidden]]\n",
	})
	t.Chdir(filepath.Join(root, "sub"))
	check := func(args ...string) (string, error) { return runCommand(t, "check", args...) }
	const bad = `sub/Bad.md:2:4: Warning: No file is named "Gone". Create it, or change the link. [unresolved-link]` + "\n"
	if out, err := check("."); out != bad || !errors.Is(err, errFindings) {
		t.Errorf("a folder gives %q, %v", out, err)
	}
	if out, err := check("../Clean.md", "--json"); out != "[]\n" || err != nil {
		t.Errorf("a clean note gives %q, %v", out, err)
	}
	const hint = `[{"path":"Hint.md","line":2,"column":1,"severity":"Hint","code":"duplicate-heading","message":"An earlier`
	if out, err := check("../Hint.md", "--json"); !strings.HasPrefix(out, hint) || err != nil {
		t.Errorf("a hint gives %q, %v", out, err)
	}
	if _, err := check("Missing.md"); err == nil || errors.Is(err, errFindings) {
		t.Errorf("a missing note gives %v", err)
	}
	if out, _ := check(); !strings.Contains(out, "Secret.md:4:1") {
		t.Errorf("the user gets %q", out)
	}
	if out, _ := check("--json"); !json.Valid([]byte(out)) || strings.Count(out, `"code"`) < 2 {
		t.Errorf("several problems give %q", out)
	}
	t.Setenv("CLAUDECODE", "1")
	if out, _ := check(); strings.Contains(out, "Secret") || !strings.Contains(out, bad) {
		t.Errorf("an agent gets %q", out)
	}
}
