package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"vaultlink/installer"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
)

func enableCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "enable [VAULT]",
		Short: "Install the plugins for a vault, and have the tray serve it",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := vaultArgument(args)
			if err != nil {
				return err
			}
			said, err := installer.Enable(root)
			if len(said) > 0 && !control.TrayRunning() && !control.Served(root) {
				said = append(said, "The tray is not running, so nothing was started; run `vaultlink` to serve the vault.")
			}
			printLines(cmd, said)
			return err
		},
	}
}

func disableCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "disable [VAULT]",
		Short: "Stop serving a vault and remove its plugin; its settings and history stay",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := vaultArgument(args)
			if err != nil && len(args) > 0 {
				root, err = missingVault(args[0], err)
			}
			if err != nil {
				return err
			}
			said, err := installer.Disable(root)
			printLines(cmd, said)
			return err
		},
	}
}

// missingVault finds a vault that the settings know though its folder has gone.
// For any other path it fails with notFound.
func missingVault(path string, notFound error) (string, error) {
	s, err := settings.Load()
	if err != nil {
		return "", err
	}
	root, _ := filepath.Abs(path)
	if parent, err := realFolder(filepath.Dir(root)); err == nil {
		root = filepath.Join(parent, filepath.Base(root))
	}
	if _, known := s.Vaults[root]; !known {
		return "", notFound
	}
	return root, nil
}

func uninstallCommand() *cobra.Command {
	var withHistory bool
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Stop vaultlink, and remove its plugins, start-up entries, settings and logs",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			said, err := installer.Uninstall(cmd.Context(), withHistory)
			printLines(cmd, said)
			return err
		},
	}
	command.Flags().BoolVar(&withHistory, "history", false, "also delete the history of notes that undo uses")
	return command
}

func printLines(cmd *cobra.Command, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(cmd.OutOrStdout(), line)
	}
}
