//go:build unix

package rewrite

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"vaultlink/sidecar/sidecartest"
)

func TestModesAndInodesAreKept(t *testing.T) {
	v := newVault(t)
	stat := func(name string) os.FileInfo {
		info, err := v.lstat(name)
		if err != nil {
			t.Fatal(err)
		}
		return info
	}
	if err := errors.Join(os.Chmod(filepath.Join(v.Root, "a.md"), 0o640), os.Chmod(filepath.Join(v.Root, "Gone.md"), 0o666)); err != nil {
		t.Fatal(err)
	}
	original := stat("a.md")
	_ = failingFrom(v, 20).Apply(t.Context(), plan)
	mustRecover(t, v)
	if mode := stat("Gone.md").Mode(); mode != 0o666 {
		t.Errorf("a restored file has mode %v", mode)
	}
	if err := v.Apply(t.Context(), plan); err != nil {
		t.Fatal(err)
	}
	// The creation time belongs to the inode.
	if moved := stat("New/Deep/b.md"); moved.Mode() != 0o640 || !os.SameFile(original, moved) {
		t.Errorf("the moved note is another file, of mode %v", moved.Mode())
	}
}

func TestSymlinksLeadOnlyToLinkedFolders(t *testing.T) {
	v := newVault(t)
	outside := Vault{Root: sidecartest.Vault(t, map[string]string{"n.md": "n"})}
	if err := errors.Join(os.Symlink(outside.Root, filepath.Join(v.Root, "Out")),
		os.Symlink(filepath.Join(outside.Root, "n.md"), filepath.Join(v.Root, "Link.md"))); err != nil {
		t.Fatal(err)
	}
	steps := []Step{Write("Link.md", "n", "n"), Write("Out/n.md", "n", "N"), Create("Out/d/c.md", "c", 0), Rename("a.md", "Out/a.md")}
	for _, step := range steps {
		if err := v.Apply(t.Context(), []Step{step}); !errors.Is(err, ErrOutside) {
			t.Errorf("%+v: got %v", step, err)
		}
	}
	wantFiles(t, outside, map[string]string{"n.md": "n"})
	v.Linked = []string{outside.Root}
	if err := v.Apply(t.Context(), steps); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, outside, map[string]string{"n.md": "N", "d/c.md": "c", "a.md": "moves"})
}

func TestAKilledProcessIsRolledBack(t *testing.T) {
	if root := os.Getenv("KILLED_VAULT"); root != "" {
		n, _ := strconv.Atoi(os.Getenv("KILLED_AT"))
		_ = Vault{Root: root, fault: func() error {
			if n--; n < 0 {
				_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
				select {}
			}
			return nil
		}}.Apply(t.Context(), plan)
		return
	}
	v := newVault(t)
	for n := 0; ; n++ {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "KILLED_VAULT="+v.Root, "KILLED_AT="+strconv.Itoa(n))
		if child.Run() == nil {
			break
		}
		if child.ProcessState.Exited() {
			t.Fatalf("the child failed by itself at %d", n)
		}
		mustRecover(t, v)
		wantFiles(t, v, before)
	}
	wantFiles(t, v, after)
}
