package sidecar

import (
	"context"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
)

// addSettings serves Obsidian's settings tab.
func addSettings(s *Sidecar) {
	entries := func(context.Context, struct{}) ([]settings.Entry, error) {
		s.reload()
		return s.settings().Entries(s.root), s.loaded.Load().damage
	}
	control.Handle(s.ops, "settings", entries)
	control.Handle(s.ops, "set", func(ctx context.Context, in struct{ Name, Value string }) ([]settings.Entry, error) {
		key, err := settings.FindKey(in.Name)
		if err == nil {
			err = settings.Update(func(stored *settings.Settings) error { return stored.Set(s.root, key, in.Value) })
		}
		if err != nil {
			return nil, err
		}
		return entries(ctx, struct{}{})
	})
	control.Handle(s.ops, "pause", func(_ context.Context, in struct{ Paused bool }) (struct{}, error) {
		defer s.reload()
		return struct{}{}, settings.UpdateVault(s.root, func(v *settings.Vault) { v.Paused = in.Paused })
	})
}
