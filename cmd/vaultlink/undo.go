package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"vaultlink/sidecar"
	"vaultlink/sidecar/history"
)

func undoCommand() *cobra.Command {
	var yes, dryRun bool
	var vault string
	cmd := &cobra.Command{
		Use:   "undo [TURN] [FILE...]",
		Short: "Take back a turn, by default the last, or some of its files",
		Long: "Take back a turn, by default the last, or some of its files.\n" +
			"Later edits are kept. A change listed as uncertain is taken back only if its file is named.",
		RunE: func(cmd *cobra.Command, args []string) error {
			var named []string
			if vault != "" {
				named = []string{vault}
			}
			root, err := historyVault(named)
			if err != nil {
				return err
			}
			request, err := undoRequest(args)
			if err != nil {
				return err
			}
			return runUndo(cmd, root, request, yes, dryRun)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only show what would be done")
	cmd.Flags().StringVar(&vault, "vault", "", "the vault, if the current folder is not in it")
	return cmd
}

func undoRequest(args []string) (history.UndoRequest, error) {
	request := history.UndoRequest{ForAgent: inAgentShell()}
	for i, arg := range args {
		if turn, err := strconv.Atoi(arg); err == nil && i == 0 {
			if turn < 1 {
				return request, errors.New("turns count from 1; `vaultlink changes` lists them")
			}
			request.Turn = turn
			continue
		}
		// A name that leads nowhere from here is taken as `changes` prints it, unless it starts with ./ or ../.
		if _, err := os.Lstat(arg); err == nil || strings.HasPrefix(filepath.ToSlash(arg), "./") || !filepath.IsLocal(arg) {
			if arg, err = filepath.Abs(arg); err != nil {
				return request, err
			}
		}
		request.Paths = append(request.Paths, arg)
	}
	return request, nil
}

func runUndo(cmd *cobra.Command, root string, request history.UndoRequest, yes, dryRun bool) error {
	handle, out := sidecar.Attach(root), cmd.OutOrStdout()
	defer handle.Close()
	if dryRun || !yes {
		var plan history.Outcome
		request.DryRun = true
		if err := handle.Call(cmd.Context(), "undo", request, &plan); err != nil {
			return err
		}
		if !printOutcome(out, "To undo turn %d:\n", plan) || dryRun {
			return nil
		}
		if agreed, err := askToUndo(cmd); !agreed {
			return err
		}
		request.Turn, request.DryRun = plan.Turn, false // an agent may have made another since
	}
	var done history.Outcome
	if err := handle.Call(cmd.Context(), "undo", request, &done); err != nil {
		return err
	}
	printOutcome(out, "Done, to undo turn %d:\n", done)
	if done.Recorded != 0 {
		fmt.Fprintf(out, "`vaultlink undo %d` takes this back.\n", done.Recorded)
	}
	return nil
}

func askToUndo(cmd *cobra.Command) (bool, error) {
	fmt.Fprint(cmd.OutOrStdout(), "Go ahead? [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
		typed <- line
	}()
	var line string
	select {
	case line = <-typed:
	case <-cmd.Context().Done():
	}
	if line == "" {
		fmt.Fprintln(cmd.OutOrStdout())
		return false, errors.New("there was no answer, so nothing was undone; pass --yes to undo without asking")
	}
	if answer := strings.ToLower(strings.TrimSpace(line)); answer == "y" || answer == "yes" {
		return true, nil
	}
	fmt.Fprintln(cmd.OutOrStdout(), "Nothing was undone.")
	return false, nil
}

// printOutcome also says whether anything is undone.
func printOutcome(out io.Writer, heading string, o history.Outcome) bool {
	acts := len(o.Undone)+o.Private > 0
	if !acts {
		heading = "Nothing in turn %d is left that can be undone.\n"
	}
	fmt.Fprintf(out, heading, o.Turn)
	printResults(out, o.Undone, o.Private)
	if len(o.Left)+o.PrivateLeft > 0 {
		fmt.Fprintln(out, "Not undone:")
		printResults(out, o.Left, o.PrivateLeft)
	}
	if o.Damaged {
		fmt.Fprintln(out, "Part of this turn's record is damaged, so it may have changed other files too.")
	}
	return acts
}

func printResults(out io.Writer, results []history.Result, private int) {
	for _, result := range results {
		fmt.Fprintf(out, "  %s: %s\n", printable(result.Path), printable(result.Detail))
	}
	if private > 0 {
		fmt.Fprintf(out, "  private files, not named: %d\n", private)
	}
}
