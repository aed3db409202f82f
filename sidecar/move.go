package sidecar

import (
	"context"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/move"
)

func addMoves(s *Sidecar) {
	mover := &move.Mover{Root: s.root, Vault: s.vault, SaveAll: s.saveAll, Apply: s.history.Move}
	s.tools.Add(mover.Tools()...)
	control.Handle(s.ops, "move", mover.Move)
}

// saveAll does what Obsidian would do within two seconds. A note that stays
// unsaved stops a move that would change it.
func (s *Sidecar) saveAll(ctx context.Context) {
	tabs, _ := s.editor.Tabs() // with no editor, nothing is unsaved
	for _, tab := range tabs {
		if tab.Dirty {
			_, _ = s.editor.Save(ctx, tab.Path)
		}
	}
}
