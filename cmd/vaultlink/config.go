package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
)

// reloadWait bounds the wait for a sidecar to confirm a change of settings.
const reloadWait = 5 * time.Second

func configCommand() *cobra.Command {
	var vault string
	cmd := &cobra.Command{
		Use:   "config [KEY [VALUE...]]",
		Short: "Show or change the settings",
		Long:  "Show or change the settings. A list takes one VALUE for each item, and '' empties it.",
		Example: `  vaultlink config
  vaultlink config --vault ~/Notes private 'Journal/**' 'People/**'
  vaultlink config diff-layout split`,
		ValidArgsFunction: completeSetting,
		RunE: func(cmd *cobra.Command, args []string) error {
			var named []string
			if vault != "" {
				named = []string{vault}
			}
			root, noVault := vaultArgument(named)
			if noVault != nil && vault != "" {
				return noVault
			}
			if len(args) == 0 {
				return listSettings(cmd, root)
			}
			key, err := settings.FindKey(args[0])
			if err != nil {
				return err
			}
			if key.PerVault && noVault != nil {
				return fmt.Errorf("%s is set for each vault, and %w with --vault", key.Name, noVault)
			}
			if len(args) == 1 {
				return showSetting(cmd, root, key)
			}
			// Globs alone hold for the vault around a folder too.
			if around, ok := vaultAround(root); ok && key.PerVault && key.Name != "private" {
				fmt.Fprintf(cmd.ErrOrStderr(), "This does not change the vault around that folder; for that, pass --vault %s.\n", around)
			}
			return changeSetting(cmd, root, key, strings.Join(args[1:], "\n"))
		},
	}
	cmd.Flags().StringVar(&vault, "vault", "", "the vault's folder (default: the one that holds the current folder)")
	return cmd
}

func completeSetting(_ *cobra.Command, args []string, _ string) (words []string, _ cobra.ShellCompDirective) {
	for _, key := range settings.Keys() {
		if len(args) == 0 {
			words = append(words, cobra.CompletionWithDesc(key.Name, key.Help))
		} else if key.Name == args[0] {
			words = key.Choices
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}

func listSettings(cmd *cobra.Command, root string) error {
	stored, err := settings.Load()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, entry := range stored.Entries(root) {
		fmt.Fprintf(table, "%s\t%s\t%s\n", entry.Name, strings.ReplaceAll(entry.Value, "\n", ", "), entry.Help)
	}
	return table.Flush()
}

func showSetting(cmd *cobra.Command, root string, key settings.Key) error {
	stored, err := settings.Load()
	if err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), stored.Get(root, key).Value)
	}
	return err
}

func changeSetting(cmd *cobra.Command, root string, key settings.Key, value string) error {
	var before, after settings.Entry
	err := settings.Update(func(stored *settings.Settings) error {
		before = stored.Get(root, key)
		err := stored.Set(root, key, value)
		after = stored.Get(root, key)
		return err
	})
	if err != nil {
		return err
	}
	// A list is replaced whole, which must not pass unseen by one who meant to add.
	if before.Kind == "list" && before.Value != "" && before.Value != after.Value {
		fmt.Fprintf(cmd.OutOrStdout(), "%s was %q, and is now %q.\n", key.Name, strings.Split(before.Value, "\n"), strings.Split(after.Value, "\n"))
	}
	if !key.PerVault {
		root = ""
	}
	return applySettings(cmd.Context(), root)
}

// applySettings returns once the vault's sidecar, or with no root each one, goes
// by the stored settings.
func applySettings(ctx context.Context, root string) error {
	ctx, cancel := context.WithTimeout(ctx, reloadWait)
	defer cancel()
	for _, client := range control.Running() {
		if root != "" && client.Status.Path != root {
			continue
		}
		if err := client.Call(ctx, "reload", nil, nil); err != nil && !errors.Is(err, control.ErrNotRunning) {
			return fmt.Errorf("the change is saved, but %s may not go by it yet; restart it (%w)", client.Status.Name, err)
		}
	}
	return nil
}
