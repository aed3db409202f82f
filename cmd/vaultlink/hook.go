package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"vaultlink/sidecar"
	"vaultlink/sidecar/hooks"
)

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Answer one Claude Code hook event, read from standard input",
		// A usage error would exit 2, and so block the user's prompt.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Run:                func(*cobra.Command, []string) { answerHook() },
	}
}

// answerHook always lets the program exit 0.
func answerHook() {
	defer func() { _ = recover() }()
	ctx, cancel := context.WithTimeout(context.Background(), hooks.TimeLimit)
	defer cancel()
	hooks.Hook{Do: sidecar.Do, Tools: sidecar.ModelTools}.Run(ctx, os.Stdin, os.Stdout)
}
