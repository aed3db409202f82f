package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"vaultlink/sidecar"
	"vaultlink/sidecar/hooks"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/stdio"
)

func init() { commands = append(commands, mcpCommand) }

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp [VAULT]",
		Short: "Serve a vault's tools to an MCP client on standard input and output",
		Long: "Serve a vault's tools to an MCP client on standard input and output.\n" +
			"With no VAULT it serves the vault of the agent's launch line, else the enabled one\n" +
			"that holds the current folder, else no tools.",
		Args: cobra.MaximumNArgs(1),
		RunE: serveMCP,
	}
}

func serveMCP(cmd *cobra.Command, args []string) error {
	root, err := mcpVault(args)
	if err != nil && len(args) > 0 {
		return err
	}
	if err != nil {
		// The plugin starts us in every conversation, so this is no failure.
		fmt.Fprintln(cmd.ErrOrStderr(), "vaultlink: serving no tools:", err)
		return stdio.Serve(cmd.Context(), &mcp.StdioTransport{}, nil)
	}
	offered, err := sidecar.ModelTools(root)
	if err != nil {
		return err
	}
	handle := sidecar.Attach(root)
	defer handle.Close()
	call := func(ctx context.Context, op string, in, out any) error {
		if s, err := settings.Load(); err == nil && len(args) == 0 && !slices.Contains(hooks.Vaults(s, "."), root) {
			return errors.New("the user has disabled this vault in vaultlink")
		}
		return handle.Call(ctx, op, in, out)
	}
	return stdio.Serve(cmd.Context(), &mcp.StdioTransport{}, &stdio.Vault{Root: root, Tools: offered, Call: call})
}

func mcpVault(args []string) (string, error) {
	if len(args) > 0 {
		return realFolder(args[0])
	}
	s, err := settings.Load()
	if err != nil {
		return "", err
	}
	if roots := hooks.Vaults(s, "."); len(roots) > 0 {
		return roots[0], nil
	}
	return "", errors.New("the current folder is in no enabled vault; enable it, or name the vault's folder")
}
