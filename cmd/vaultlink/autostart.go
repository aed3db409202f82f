package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"vaultlink/installer/autostart"
)

func autostartCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "autostart [on|off]",
		Short:     "Show or set whether the tray starts at login",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: []string{"on", "off"},
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, choice := range args {
				if choice != "on" && choice != "off" {
					return fmt.Errorf("%q is not on or off", choice)
				}
				if err := autostart.Set(choice == "on"); err != nil {
					return err
				}
			}
			state := "off"
			if autostart.Enabled() {
				state = "on"
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Start at login is %s.\n", state)
			return nil
		},
	}
}
