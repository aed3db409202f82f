package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"vaultlink/graph/diagnose"
	"vaultlink/sidecar"
	"vaultlink/sidecar/diagnostics"
)

func checkCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check [PATH]",
		Short: "List broken links and other faults",
		Long:  "List the broken links and other faults of a note, a folder or the whole vault.\nExit 1 if there is a warning or an error.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			problems, err := check(cmd, args)
			if err != nil {
				return err
			}
			if asJSON {
				err = printProblemsJSON(cmd, problems)
			} else {
				err = printProblems(cmd, problems)
			}
			if err == nil && slices.ContainsFunc(problems, isGrave) {
				return errFindings
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the problems as JSON")
	return cmd
}

func check(cmd *cobra.Command, args []string) (problems []diagnostics.Problem, err error) {
	request := diagnostics.Request{ForAgent: inAgentShell()}
	var root string
	if len(args) > 0 {
		root, request.Path, err = pathArgument(args[0])
	} else {
		root, err = vaultArgument(nil)
	}
	if err != nil {
		return nil, err
	}
	err = sidecar.Do(cmd.Context(), root, "check", request, &problems)
	return problems, err
}

func isGrave(p diagnostics.Problem) bool {
	return p.Severity == diagnose.Error || p.Severity == diagnose.Warning
}

func printProblems(cmd *cobra.Command, problems []diagnostics.Problem) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, problem := range problems {
		fmt.Fprintln(out, problem)
	}
	return out.Flush()
}

// printProblemsJSON writes a problem a line, since indenting a long list costs
// more than encoding it.
func printProblemsJSON(cmd *cobra.Command, problems []diagnostics.Problem) error {
	out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10) // it keeps its first error for Flush
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	fmt.Fprint(out, "[")
	for i := range problems {
		if i > 0 {
			fmt.Fprint(out, ",")
		}
		_ = encoder.Encode(&problems[i])
	}
	fmt.Fprintln(out, "]")
	return out.Flush()
}
