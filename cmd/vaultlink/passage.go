package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"vaultlink/sidecar"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/selection"
	"vaultlink/sidecar/settings"
)

func selectCommand() *cobra.Command {
	var lines linesFlag
	cmd := &cobra.Command{
		Use:   "select NOTE",
		Short: "Set the running sidecar's selection",
		Long:  "Set the running sidecar's selection. With no lines, the note is only open.",
		Args:  oneNote,
		RunE: func(cmd *cobra.Command, args []string) error {
			root, path, err := pathArgument(args[0])
			if err != nil {
				return err
			}
			client, err := control.Find(root)
			if err != nil {
				return err
			}
			var selected sidecar.Selected
			err = client.Call(cmd.Context(), "select", sidecar.Passage{Path: path, Lines: lines.Lines}, &selected)
			if selected.Withheld != "" {
				fmt.Fprintf(cmd.ErrOrStderr(), "No agent gets this selection: %s.\n", selected.Withheld)
			}
			return err
		},
	}
	lines.addTo(cmd)
	return cmd
}

func contextCommand() *cobra.Command {
	var lines linesFlag
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "context NOTE",
		Short: "Print the context block that an agent would get",
		Args:  oneNote,
		RunE: func(cmd *cobra.Command, args []string) error {
			root, path, err := pathArgument(args[0])
			if err != nil {
				return err
			}
			var found sidecar.Context
			if err := sidecar.Do(cmd.Context(), root, "context", sidecar.Passage{Path: path, Lines: lines.Lines}, &found); err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, found.Context)
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), found.Block)
			return err
		},
	}
	lines.addTo(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the context as JSON")
	return cmd
}

func oneNote(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("name one note, in quotes if its path has spaces")
	}
	if args[0] == "" || settings.IsFolder(args[0]) {
		return fmt.Errorf("%q is no note; name a Markdown file", args[0])
	}
	return nil
}

// linesFlag is --lines 3-5, or --lines 3.
type linesFlag struct{ selection.Lines }

func (l *linesFlag) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(l, "lines", "lines from 1, inclusive, such as 3-5")
}

func (*linesFlag) Type() string { return "range" }

func (*linesFlag) String() string { return "" }

func (l *linesFlag) Set(text string) error {
	first, last, isRange := strings.Cut(text, "-")
	if !isRange {
		last = first
	}
	l.First, _ = strconv.Atoi(strings.TrimSpace(first)) // 0 if it is no number
	l.Last, _ = strconv.Atoi(strings.TrimSpace(last))
	if l.First < 1 || l.Last < l.First {
		return errors.New("give the first and the last line, from 1, as in 3-5")
	}
	return nil
}
