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
