package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"vaultlink/installer/doctor"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Test the whole set-up and give a remedy for each fault; exits 1 if a check fails",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report := doctor.Run(cmd.Context())
			fmt.Fprint(cmd.OutOrStdout(), report)
			if !report.OK() {
				return errFindings
			}
			return nil
		},
	}
}
