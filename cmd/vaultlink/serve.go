package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"vaultlink/sidecar"
	"vaultlink/sidecar/control"
)

func serveCommand() *cobra.Command {
	var supervised bool
	cmd := &cobra.Command{
		Use:   "serve [VAULT]",
		Short: "Serve one vault in the foreground; installs nothing",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := vaultArgument(args)
			if err != nil {
				return err
			}
			ctx, stop := context.WithCancel(cmd.Context())
			defer stop()
			if supervised {
				// The system closes the pipe however the tray dies.
				go func() {
					_, _ = io.Copy(io.Discard, cmd.InOrStdin())
					stop()
				}()
				return sidecar.Serve(ctx, root, sidecar.Options{})
			}
			return sidecar.Serve(ctx, root, sidecar.Options{OnListen: func(status control.Status) {
				for _, notice := range status.Notices {
					fmt.Fprintln(cmd.OutOrStdout(), notice)
				}
				fmt.Fprintf(cmd.OutOrStdout(), "Serving %s on port %d. Ctrl-C stops it.\n", status.Path, status.Port)
			}})
		},
	}
	cmd.Flags().BoolVar(&supervised, "supervised", false, "exit when standard input closes")
	_ = cmd.Flags().MarkHidden("supervised") // the flag exists
	return cmd
}
