package sidecar

import (
	"context"
	"encoding/json"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/review"
	"vaultlink/sidecar/tabs"
)

// addObsidian adds the tools and ops that only an open Obsidian can answer.
func addObsidian(s *Sidecar) {
	desk := review.NewDesk(s.vault, s.editor, func() string { return s.settings().DiffLayout })
	desk.AddOps(s.ops)
	s.tools.Add(desk.Tools()...)
	s.tools.Add(tabs.Tabs{Vault: s.vault, Editor: s.editor, Sharing: func() bool { return s.settings().Vault(s.root).Sharing }}.Tools()...)

	for _, op := range []string{"open-changes", "obsidian-links"} {
		control.Handle(s.ops, op, func(ctx context.Context, _ struct{}) (answer json.RawMessage, err error) {
			err = s.editor.Ask(ctx, op, nil, &answer)
			return answer, err
		})
	}
}
