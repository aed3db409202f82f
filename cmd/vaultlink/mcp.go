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
	"vaultlink/sidecar/vault"
)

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
		if err := withdrawn(root, len(args) > 0); err != nil {
			return err
		}
		return handle.Call(ctx, op, in, out)
	}
	return stdio.Serve(cmd.Context(), &mcp.StdioTransport{}, &stdio.Vault{Root: root, Tools: offered, Call: call})
}

// withdrawn gives the reasons to stop serving that the vault's own settings do not hold.
func withdrawn(root string, named bool) error {
	s, err := settings.Load()
	if err != nil {
		return sidecar.ErrDamagedSettings // the cause may quote a private glob
	}
	if !named && !slices.Contains(hooks.Vaults(s, "."), root) {
		return errors.New("the user has disabled this vault in vaultlink")
	}
	if around, ok := vaultAround(root); ok && s.Vault(around).Paused {
		return vault.ErrPaused
	}
	return nil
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
