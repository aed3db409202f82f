package sidecar

import (
	"context"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/history"
	"vaultlink/sidecar/hooks"
)

func addHooks(s *Sidecar) {
	responder := &hooks.Responder{
		Vault: s.vault, Settings: s.settings, Options: s.expandOptions,
		Observe: func(ctx context.Context, e history.Event) string {
			if !s.serving {
				return "" // a one-off index has no earlier state to compare with
			}
			return s.history.Observe(ctx, e)
		},
	}
	control.Handle(s.ops, hooks.OpEvent, responder.Event)
	control.Handle(s.ops, hooks.OpScreen, responder.Screen)
}
