//go:build unix

package vault

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

func TestLinkedFolders(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		f := start(t, mode, map[string]string{"a.md": "[[Shared/n]]", "in/b.md": "b"})
		outside := sidecartest.Vault(t, map[string]string{
			"n.md": "n", "denied.md": "", "globbed.md": "",
			".claude/settings.json": `{"permissions": {"deny": ["Read(/denied.md)"]}}`,
		})
		for link, target := range map[string]string{
			"Shared": outside, "Twice": outside, "up": "..", "inner": "in", "file.md": outside + "/n.md",
		} {
			f.must(os.Symlink(target, f.path(link)))
		}
		f.expectPublic("a.md", "in/b.md")
		f.expectNotice("Shared links to " + outside)
		if !f.disk().Resolve("a.md", "Shared/n").Unfollowed {
			t.Error("a link into the folder is called broken")
		}
		for _, given := range []string{"Shared/n.md", "Shared/new.md", "file.md", "up/x.md", outside + "/n.md"} {
			if rel, err := f.Rel(given); !errors.Is(err, ErrOutside) {
				t.Errorf("Rel(%s) = %q, %v", given, rel, err)
			}
		}

		f.Configure(settings.Vault{Watch: mode, LinkedFolders: []string{outside}, Private: []string{"Shared/globbed.md"}})
		f.expectPublic("Shared/n.md", "a.md", "in/b.md")
		sidecartest.Write(t, outside, "n.md", "m")
		f.expectText("Shared/n.md", "m")
		if rel, err := f.Rel(outside + "/n.md"); rel != "Shared/n.md" || err != nil {
			t.Errorf("Rel = %q, %v", rel, err)
		}
		if !f.Private("Shared/denied.md") || !f.Private("Shared/globbed.md") || f.Private("Shared/n.md") {
			t.Error("Private disagrees with the view")
		}

		f.must(os.Rename(outside, outside+"-away"))
		f.expectPublic("a.md", "in/b.md")
		f.must(os.Rename(outside+"-away", outside))
		f.expectPublic("Shared/n.md", "a.md", "in/b.md")

		f.Configure(settings.Vault{Watch: mode})
		f.expectText("Shared/n.md", "")
	})
}

func TestAWriteReachesEachHardLink(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		f := start(t, mode, map[string]string{"a.md": "a", "in/b.md": "b"})
		f.expectPublic("a.md", "in/b.md")
		f.must(os.Link(f.path("a.md"), f.path("in/twin.md")))
		f.expectPublic("a.md", "in/b.md", "in/twin.md")
		f.write("a.md", "---\nprivate: true\n---\n")
		f.expectPublic("in/b.md")
		f.write("a.md", "public again")
		f.must(os.Remove(f.path("a.md")))
		f.expectPublic("in/b.md", "in/twin.md")
	})
}

func TestFolderReplacedByLinkIsNotRead(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		f := start(t, mode, map[string]string{"in/n.md": "inside"})
		outside := sidecartest.Vault(t, map[string]string{"n.md": "outside"})
		f.must(os.RemoveAll(f.path("in")))
		f.must(os.Symlink(outside, f.path("in")))
		f.expectText("in/n.md", "")
		f.expectText("../"+filepath.Base(f.root)+"/in/n.md", "")
	})
}

func TestPipeNeverBlocks(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		f := start(t, mode, map[string]string{"a.md": "a", "b.md": "b"})
		for _, rel := range []string{"a.md", ".obsidian/app.json"} {
			f.must(os.Remove(f.path(rel)))
			f.must(syscall.Mkfifo(f.path(rel), 0o600))
		}
		f.expectText("a.md", "")
		f.expectPublic("b.md")
	})
}

func TestUnreadableNoteIsWithheld(t *testing.T) {
	if os.Geteuid() == 0 { // root reads everything, so the test runs as nobody
		if err := syscall.Seteuid(65534); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = syscall.Seteuid(0) })
	}
	inBothModes(t, func(t *testing.T, mode string) {
		f := start(t, mode, map[string]string{"a.md": "a", "in/b.md": "b"})
		f.must(errors.Join(os.Chmod(f.path("a.md"), 0), os.Chmod(f.path("in"), 0)))
		f.expectPublic()
		f.expectNotice("a.md is unread: permission denied\nin is unread")
		if !f.disk().Resolve("", "a").Withheld || !f.Private("a.md") {
			t.Error("the note is not withheld")
		}
		f.must(errors.Join(os.Chmod(f.path("a.md"), 0o644), os.Chmod(f.path("in"), 0o755)))
		f.expectPublic("a.md", "in/b.md")
		if notices := f.Health().Notices; notices != nil {
			t.Errorf("notices: %q", notices)
		}
	})
}
