package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"vaultlink/sidecar"
	"vaultlink/sidecar/move"
	"vaultlink/sidecar/settings"
)

func moveCommand() *cobra.Command {
	request := move.Request{ForAgent: inAgentShell()}
	cmd := &cobra.Command{
		Use:   "move FROM TO",
		Short: "Move a note, attachment or folder, and keep every link working",
		Long:  "Move a note, attachment or folder, and keep every link working.\nIf it has been moved already, only the links are mended.",
		Args:  cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var root string
			if root, request.From, err = movedArgument(args[0]); err != nil {
				return err
			}
			if request.To, err = filepath.Abs(args[1]); err != nil {
				return err
			}
			request.From, request.To = request.From+move.TrailingSlash(args[0]), request.To+move.TrailingSlash(args[1])
			var outcome move.Outcome
			if err := sidecar.Do(cmd.Context(), root, "move", request, &outcome); err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), outcome.Text(func(path string) string {
				relative, _ := filepath.Rel(root, path) // both are absolute
				return printable(filepath.ToSlash(relative))
			}))
			return err
		},
	}
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "only show what would change")
	return cmd
}

// movedArgument is pathArgument for what is to move. Outside any known vault,
// too small a stand-in would leave links unmended: so a folder does not stand for
// its own vault, and a path in the current folder counts however it is written.
func movedArgument(given string) (root, absolute string, err error) {
	if absolute, err = filepath.Abs(given); err != nil {
		return "", "", err
	}
	here, _ := os.Getwd() // without it, the path stays as given
	if relative, err := filepath.Rel(here, absolute); err == nil && filepath.IsLocal(relative) {
		given = relative
	}
	if settings.IsFolder(absolute) {
		given = filepath.Join(given, "any.md")
	}
	root, _, err = pathArgument(given)
	return root, absolute, err
}
