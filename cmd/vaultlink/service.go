package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"vaultlink/installer/service"
)

func serviceCommand() *cobra.Command {
	verbs := []string{"install", "uninstall", "start", "stop", "status"}
	return &cobra.Command{
		Use:       "service " + strings.Join(verbs, "|"),
		Short:     "Serve the enabled vaults as a user service, on a machine with no desktop",
		ValidArgs: verbs,
		RunE: func(cmd *cobra.Command, args []string) error {
			said, err := runServiceVerb(strings.Join(args, " "))
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), said)
			}
			return err
		},
	}
}

func runServiceVerb(verb string) (said string, err error) {
	switch verb {
	case "install":
		return "Installed the service; `vaultlink service start` starts it now. " + service.Advice, service.Install()
	case "uninstall":
		return "The service is removed.", service.Uninstall()
	case "start":
		return "Started the service.", service.Start()
	case "stop":
		return "Stopped the service.", service.Stop()
	case "status":
		return service.Status()
	}
	return "", fmt.Errorf("the service has no action %q; give install, uninstall, start, stop or status", verb)
}
