package main

import (
	"github.com/spf13/cobra"

	"vaultlink/tray"
)

func trayCommand() *cobra.Command {
	var headless bool
	cmd := &cobra.Command{
		Use:   "tray",
		Short: "Show the tray icon and serve the enabled vaults (the default)",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return runTray(cmd, headless) },
	}
	cmd.Flags().BoolVar(&headless, "headless", false, "show no icon; if a tray is running, wait and take over from it")
	return cmd
}

func runTray(cmd *cobra.Command, headless bool) error {
	return tray.Run(cmd.Context(), tray.Options{Headless: headless, Messages: cmd.ErrOrStderr()})
}
