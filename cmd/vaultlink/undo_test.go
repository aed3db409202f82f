package main

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/sidecar/sidecartest"
)

func TestUndoTakesFilesFromTheCurrentFolderOrAsListed(t *testing.T) {
	root := sidecartest.Vault(t, map[string]string{"d/Here.md": ""})
	t.Chdir(filepath.Join(root, "d"))
	request, err := undoRequest([]string{"1", "Here.md", "../Gone.md", "./Gone.md", "e/Gone.md"})
	want := []string{filepath.Join(root, "d", "Here.md"), filepath.Join(root, "Gone.md"), filepath.Join(root, "d", "Gone.md"), "e/Gone.md"}
	if diff := cmp.Diff(want, request.Paths); diff != "" || err != nil {
		t.Error(diff, err)
	}
}
