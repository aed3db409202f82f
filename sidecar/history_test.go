package sidecar_test

import (
	"testing"

	"vaultlink/sidecar"
	"vaultlink/sidecar/editor/editortest"
	"vaultlink/sidecar/history"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

func TestUndoHasTheEditorSaveAndKeepsWhatWasTyped(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, map[string]string{"A.md": "a\nb\n", "B.md": "b"})
	s := live.Start(t, root)
	plugin := editortest.Connect(t, s.Client.Status.Port, s.Client.Token)
	buffer := func(path, text string, unsaved bool) {
		plugin.Notify("buffer", map[string]any{"path": path, "text": text, "unsaved": unsaved})
		plugin.Sync()
	}
	save := func(path, text string) {
		sidecartest.Write(t, root, path, text)
		buffer(path, "", false)
	}

	commandHook(t, s, "PreToolUse")
	sidecartest.Write(t, root, "A.md", "A\nb\n")
	buffer("B.md", "b typed", true)
	save("B.md", "b typed")
	commandHook(t, s, "PostToolUse")
	buffer("A.md", "A\nb typed\n", true)

	undone := make(chan error)
	go func() { undone <- s.Client.Call(t.Context(), "undo", nil, nil) }()
	var asked struct{ Path string }
	id := plugin.Next("save", &asked)
	save(asked.Path, "A\nb typed\n")
	plugin.Answer(id, nil)
	if err := <-undone; err != nil {
		t.Fatal(err)
	}
	if files := sidecartest.Files(t, root); files["A.md"] != "a\nb typed\n" || files["B.md"] != "b typed" {
		t.Errorf("got %q", files)
	}

	s.Stop()
	var turns []history.Turn
	if err := sidecar.Do(t.Context(), root, "changes", nil, &turns); err != nil || len(turns) != 2 {
		t.Errorf("with no sidecar: got %+v, %v", turns, err)
	}
}
