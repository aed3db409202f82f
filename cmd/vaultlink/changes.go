package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"vaultlink/sidecar"
	"vaultlink/sidecar/history"
)

func changesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "changes [VAULT]",
		Short: "List what each agent turn, move and undo changed, newest first",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := historyVault(args)
			if err != nil {
				return err
			}
			var turns []history.Turn
			if err := sidecar.Do(cmd.Context(), root, "changes", history.ListRequest{ForAgent: inAgentShell()}, &turns); err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, turns)
			}
			if len(turns) == 0 {
				fmt.Fprintln(cmd.OutOrStdout(), "No changes are recorded for this vault.")
			}
			for _, turn := range turns {
				printTurn(cmd.OutOrStdout(), turn)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// historyVault is vaultArgument, but also takes a current folder that is known
// only by its history, as after a move in a plain folder of Markdown.
func historyVault(args []string) (string, error) {
	if here, err := realFolder("."); err == nil && len(args) == 0 && history.Kept(here) {
		return here, nil
	}
	return vaultArgument(args)
}

// inAgentShell says whether what is printed goes to an agent.
func inAgentShell() bool { return os.Getenv("CLAUDECODE") != "" }

func printTurn(out io.Writer, turn history.Turn) {
	heading := fmt.Sprintf("Turn %d  %s  %s  %s", turn.ID, turn.Time.Local().Format("2006-01-02 15:04:05"), turn.Source, printable(turn.Label))
	fmt.Fprintln(out, strings.TrimSpace(heading))
	for _, file := range turn.Files {
		line := printable(file.Path)
		if file.From != "" {
			line = printable(file.From) + " -> " + line
		}
		if file.Uncertain {
			line += "  (uncertain)"
		}
		if file.NoText {
			line += "  (content not kept)"
		}
		fmt.Fprintf(out, "  %-8s %s\n", file.Kind, line)
	}
	if turn.Private > 0 {
		fmt.Fprintf(out, "  private files, not named: %d\n", turn.Private)
	}
	if turn.Damaged {
		fmt.Fprintln(out, "  some or all of this turn's record is damaged, or from a newer vaultlink")
	}
}

// printable quotes text that would otherwise steer the terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}
