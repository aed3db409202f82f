package main

import (
	"fmt"
	"io"
	"strconv"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"vaultlink/tray/overview"
)

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show each vault's state, as the tray does",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			all, err := overview.Read()
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, all)
			}
			return printStatus(cmd.OutOrStdout(), all)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printStatus(out io.Writer, all overview.Overview) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if len(all.Vaults) == 0 {
		fmt.Fprintln(table, "No vaults yet; open one in Obsidian, or run `vaultlink enable FOLDER`.")
	} else {
		fmt.Fprintln(table, "VAULT\tENABLED\tSTATE\tPORT\tNOTES\tPATH")
	}
	advice := all.Problems
	for _, vault := range all.Vaults {
		enabled := "no"
		if vault.Enabled {
			enabled = "yes"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", overview.OneLine(vault.Name), enabled, vault.Summary(),
			numberOrDash(vault.Port), numberOrDash(vault.Notes), overview.OneLine(vault.Path))
		for _, sentence := range vault.Advice() {
			advice = append(advice, vault.Name+": "+sentence)
		}
	}
	if len(advice) > 0 {
		fmt.Fprintln(table)
	}
	for _, sentence := range advice {
		fmt.Fprintln(table, overview.OneLine(sentence))
	}
	return table.Flush()
}

func numberOrDash(n int) string {
	if n == 0 {
		return "-"
	}
	return strconv.Itoa(n)
}
