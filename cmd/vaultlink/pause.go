package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"vaultlink/sidecar/settings"
)

func init() { commands = append(commands, pauseCommand, resumeCommand) }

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
			if err := settings.UpdateVault(root, func(v *settings.Vault) { v.Paused = paused }); err != nil {
				return err
			}
			if err := applySettings(cmd.Context(), root); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), done, root)
			return err
		},
	}
}
