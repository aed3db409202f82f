// Command vaultlink makes Obsidian the IDE of terminal agents.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"vaultlink/assets"
	"vaultlink/cmd/vaultlink/early"
)

// errFindings makes the program exit 1, silently: the command has already
// printed what it found.
var errFindings = errors.New("found problems")

func main() {
	// A hook runs around every tool call, so it skips building the commands.
	if early.Hook != nil {
		answerHook(early.Hook)
		return
	}
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	// Only the first signal is ours, so that a second one ends a stuck command.
	context.AfterFunc(ctx, stop)
	err := rootCommand().ExecuteContext(ctx)
	if errors.Is(err, errFindings) {
		os.Exit(1)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "vaultlink:", err)
		os.Exit(2)
	}
}

func rootCommand() *cobra.Command {
	// Otherwise cobra refuses to run when Windows Explorer starts the program.
	cobra.MousetrapHelpText = ""
	root := &cobra.Command{
		Use:           "vaultlink",
		Short:         "Make Obsidian the IDE of Claude Code and other terminal agents",
		Long:          "Make Obsidian the IDE of Claude Code and other terminal agents.\nWith no command, run the tray and serve the enabled vaults.",
		Version:       assets.Version,
		RunE:          func(cmd *cobra.Command, _ []string) error { return runTray(cmd, false) },
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	cobra.EnableCommandSorting = false
	addGroup(root, "Set up", demoCommand(), enableCommand(), disableCommand(), launchLineCommand(), statusCommand(),
		configCommand(), autostartCommand(), serviceCommand(), doctorCommand(), uninstallCommand())
	addGroup(root, "Share", selectCommand(), contextCommand(), pauseCommand(), resumeCommand())
	addGroup(root, "Look after notes", checkCommand(), graphCommand(), moveCommand(), changesCommand(), undoCommand())
	addGroup(root, "Run one part", trayCommand(), serveCommand(), mcpCommand(), hookCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}
