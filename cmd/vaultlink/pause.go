package main

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
)

func pauseCommand() *cobra.Command {
	return pausing(true, "pause [VAULT]", "Send agents nothing from a vault until it is resumed", "Paused %s: agents get nothing from it.\n")
}

func resumeCommand() *cobra.Command {
	return pausing(false, "resume [VAULT]", "Share a paused vault again", "Resumed %s.\n")
}

func pausing(paused bool, use, short, done string) *cobra.Command {
	return &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := vaultArgument(args)
			if err != nil {
				return err
			}
			if around, ok := vaultAround(root); ok {
				root = around
			}
			if err := settings.UpdateVault(root, func(v *settings.Vault) { v.Paused = paused }); err != nil {
				return err
			}
			if err := applySettings(cmd.Context(), root); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), done, root)
			if paused {
				return nameOverlaps(cmd.OutOrStdout(), root)
			}
			return nil
		},
	}
}

// nameOverlaps tells of the vaults through which a paused one's notes still go out.
func nameOverlaps(out io.Writer, root string) error {
	s, err := settings.Load()
	for _, other := range slices.Sorted(maps.Keys(s.Vaults)) {
		if vault := s.Vaults[other]; !vault.Paused && (vault.Enabled || control.Served(other)) && (settings.Holds(root, other) || settings.Holds(other, root)) {
			fmt.Fprintf(out, "%s overlaps it and is still shared; pause that too.\n", other)
		}
	}
	return err
}
