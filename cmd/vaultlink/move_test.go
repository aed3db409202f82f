package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/assets/sample"
	"vaultlink/sidecar/sidecartest"
)

func TestTheManualsMoveIsTrueOfTheSample(t *testing.T) {
	manual, err := os.ReadFile("../../docs/moves.md")
	if err != nil {
		t.Fatal(err)
	}
	sidecartest.Home(t)
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", sample.FS); err != nil {
		t.Fatal(err)
	}
	out, err := runCommand(t, "move", "Reference/Rain tank.md", "Archive/Cistern", "--dry-run")
	if err != nil || !strings.Contains(strings.ReplaceAll(string(manual), "\r", ""), "--dry-run\n"+out+"```") {
		t.Errorf("got %s%v", out, err)
	}
}

func TestMoveInAFolderThatIsNoVault(t *testing.T) {
	sidecartest.Home(t)
	here := t.TempDir()
	t.Chdir(here)
	const board = `{"nodes":[{"type":"file","file":"N.md"}]}`
	for path, text := range map[string]string{"Home.md": "[[a/Old]]", "a/Old.md": "", "V/.obsidian/app.json": "{}", "V/N.md": "", "V/B.canvas": board} {
		sidecartest.Write(t, here, path, text)
	}
	for _, args := range [][]string{{"a", "b"}, {filepath.Join(here, "b", "Old.md"), "b/New"}, {"b/New.md", "c/"}} {
		if _, err := runCommand(t, "move", args...); err != nil {
			t.Fatalf("%q: %v", args, err)
		}
	}
	if _, err := runCommand(t, "move", "V", "W"); err == nil || !strings.Contains(err.Error(), "outside") {
		t.Errorf("moving a whole vault gave %v", err)
	}
	want := map[string]string{"Home.md": "[[c/New]]", "c/New.md": "", "V/N.md": "", "V/B.canvas": board}
	got := sidecartest.Files(t, here)
	delete(got, "V/.obsidian/app.json")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMoveTakesATrailingSlashToMeanAFolder(t *testing.T) {
	sidecartest.Home(t)
	t.Chdir(sidecartest.Vault(t, map[string]string{"Proj.md": "", "Work/a.md": "", "I.md": "[[Proj/a]]"}))
	if out, err := runCommand(t, "move", "Proj/", "Work"); err != nil || !strings.Contains(out, "I.md: 1") {
		t.Errorf("got %s%v", out, err)
	}
}
