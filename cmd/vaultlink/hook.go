package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"vaultlink/cmd/vaultlink/early"
	"vaultlink/sidecar"
	"vaultlink/sidecar/hooks"
	"vaultlink/sidecar/hooks/incoming"
)

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Answer one Claude Code hook event, read from standard input",
		// A usage error would exit 2, and so block the user's prompt.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Run:                func(*cobra.Command, []string) { answerHook(incoming.Read(os.Stdin)) },
	}
}

// answerHook always lets the program exit 0.
func answerHook(call *incoming.Call) {
	defer func() { _ = recover() }()
	ctx, cancel := context.WithDeadline(context.Background(), early.Began.Add(hooks.TimeLimit))
	defer cancel()
	hooks.Hook{Do: sidecar.Do, Tools: sidecar.ModelTools}.Run(ctx, call, os.Stdout)
}
