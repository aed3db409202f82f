//go:build unix

package privacy

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

func TestLinksAreNoWayRound(t *testing.T) {
	home := sidecartest.Home(t)
	root := sidecartest.Vault(t, map[string]string{
		"Journal/n.md": "", "Diary/n.md": "", "marked.md": "---\nprivate: true\n---\n", "public.md": "", "../shared/n.md": "",
	})
	sidecartest.Write(t, home, ".claude/settings.json", deny("Read(~/vault/Diary/**)"))
	for link, target := range map[string]string{
		home + "/vault": root, home + "/n.txt": root + "/marked.md",
		root + "/file.md": "Journal/n.md", root + "/folder": "Journal", root + "/dangling.md": "Journal/new.md",
		root + "/Journal/out.md": "../public.md", root + "/Journal/shared": "../../shared", root + "/loop": "loop",
	} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(syscall.Mkfifo(root+"/pipe.md", 0o600), os.Mkdir(root+"/.claude", 0o700)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{
		home + "/vault/Journal/n.md": true, home + "/n.txt": true, root + "/Diary/n.md": true,
		root + "/file.md": true, root + "/folder/new.md": true, root + "/dangling.md": true,
		root + "/Journal/out.md": true, root + "/Journal/shared/n.md": true, root + "/pipe.md": true,
		root + "/public.md": false, home + "/vault/public.md": false, root + "/loop/x": false,
	} {
		if got := File(path, withGlobs(root, "Journal")); got != want {
			t.Errorf("File(%s) = %v", path, got)
		}
	}

	if err := syscall.Mkfifo(filepath.Join(root, ".claude", "settings.json"), 0o600); err != nil {
		t.Fatal(err)
	}
	if !File(root+"/public.md", withGlobs(root)) {
		t.Error("a rule file that cannot be read denied nothing")
	}
}
