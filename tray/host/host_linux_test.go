package host

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPickFolder(t *testing.T) {
	for _, c := range []struct{ picker, script, folder, failure string }{
		{"zenity", `echo '/a $(b) '`, "/a $(b) ", ""},
		{"kdialog", "echo /a", "/a", ""},
		{"zenity", "exit 1", "", ""},
		{"zenity", "exit 5", "", "the folder picker failed"},
		{"other", "", "", "install zenity or kdialog"},
	} {
		bin := t.TempDir()
		t.Setenv("PATH", bin)
		if err := os.WriteFile(filepath.Join(bin, c.picker), []byte("#!/bin/sh\n"+c.script), 0o700); err != nil {
			t.Fatal(err)
		}
		folder, err := PickFolder(t.Context())
		if folder != c.folder || (err == nil) != (c.failure == "") || err != nil && !strings.Contains(err.Error(), c.failure) {
			t.Errorf("%+v: got %q, %v", c, folder, err)
		}
	}
}

func TestClipExeGetsUTF16(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	if err := os.WriteFile(filepath.Join(bin, "clip.exe"), []byte("#!/bin/sh\ncat >\"$0.got\""), 0o700); err != nil {
		t.Fatal(err)
	}
	err := writeClipboard("aé😀")
	if got, _ := os.ReadFile(filepath.Join(bin, "clip.exe.got")); err != nil || string(got) != "a\x00\xe9\x00\x3d\xd8\x00\xde" {
		t.Errorf("got %q, %v", got, err)
	}
}
