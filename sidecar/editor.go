package sidecar

import (
	"vaultlink/graph/note"
	"vaultlink/sidecar/editor"
	"vaultlink/sidecar/selection"
	"vaultlink/sidecar/settings"
)

func addEditor(s *Sidecar) {
	s.editor = editor.New(editor.Events{
		Connected: s.editorConnected,
		Selected:  s.editorSelected,
		Buffer:    s.editorBuffer,
		Request:   s.ops.Dispatch,
	})
	s.onClose(s.editor.Close)
}

func (s *Sidecar) editorConnected(connected bool) {
	s.log.Info("editor", "connected", connected)
	if connected {
		s.rememberEditor()
	} else {
		s.vault.ClearAllUnsaved()
		s.selection.Clear()
	}
	s.statusChanged()
}

func (s *Sidecar) editorSelected(reported editor.Selection) {
	path, err := s.vault.Rel(reported.Path)
	if reported.Path == "" || err != nil {
		s.selection.Set(selection.Selection{})
		return
	}
	s.selection.Set(selection.Selection{Path: path, Range: note.Range{Start: reported.Start, End: reported.End}, Text: reported.Text})
}

func (s *Sidecar) editorBuffer(reported, text string, unsaved bool) {
	path, err := s.vault.Rel(reported)
	if err != nil {
		return
	}
	if unsaved {
		s.vault.SetUnsaved(path, text)
		s.history.Typed(path, text)
	} else {
		s.vault.ClearUnsaved(path)
		s.history.Saved(path)
	}
	s.selection.Refresh()
}

// rememberEditor records the only proof that Obsidian loads the plugin.
func (s *Sidecar) rememberEditor() {
	if ours, stored := s.settings().Vaults[s.root]; !stored || ours.EditorSeen {
		return
	}
	if err := settings.UpdateVault(s.root, func(v *settings.Vault) { v.EditorSeen = true }); err != nil {
		s.log.Warn("cannot record that the editor connected", "error", err)
	}
}
