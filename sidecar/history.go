package sidecar

import (
	"sync"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/history"
)

func addHistory(s *Sidecar) {
	s.history = history.New(history.Config{
		Root: s.root, Vault: s.vault, Settings: s.settings, Save: s.editor.Save, Log: s.log,
	})
	if left, err := s.history.Recover(s.life); err != nil {
		s.log.Error("a move or undo was cut short", "error", err)
	} else if len(left.Paths) > 0 {
		s.log.Error("a move or undo was cut short, and is rolled back in part", "left", left.String())
	}
	control.Handle(s.ops, "changes", s.history.Changes)
	control.Handle(s.ops, "change-diff", s.history.Diff)
	control.Handle(s.ops, "undo", s.history.Undo)
	var starting sync.WaitGroup
	if s.serving {
		starting.Go(func() { s.history.Start(s.life) })
	}
	s.onClose(func() {
		starting.Wait()
		s.history.Close()
	})
}
