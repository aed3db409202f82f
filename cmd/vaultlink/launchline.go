package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"vaultlink/sidecar/agents"
	"vaultlink/sidecar/control"
	"vaultlink/tray"
	"vaultlink/tray/host"
)

func launchLineCommand() *cobra.Command {
	var launch agents.Launch
	var toClipboard bool
	cmd := &cobra.Command{
		Use:   "launch-line [VAULT]",
		Short: "Print the line that starts an agent connected to a vault",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if launch.Root, err = vaultArgument(args); err != nil {
				return err
			}
			line, err := tray.LaunchLine(cmd.Context(), launch)
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), line)
			if !control.Served(launch.Root) {
				cmd.PrintErrln("vaultlink:", control.ErrNotRunning)
			}
			if toClipboard {
				return host.Copy(line)
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&launch.Here, "here", false, "start the agent in whatever folder the shell is in")
	flags.BoolVar(&toClipboard, "copy", false, "also put the line on the clipboard")
	choice := func(value *string, name, usual string, choices []string) {
		flags.StringVar(value, name, "", fmt.Sprintf("one of %s (default %s)", strings.Join(choices, ", "), usual))
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	}
	choice(&launch.Agent, "agent", agents.Names()[0], agents.Names())
	choice(&launch.Shell, "shell", "your own", agents.Shells())
	return cmd
}
