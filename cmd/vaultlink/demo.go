package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"vaultlink/assets/sample"
	"vaultlink/installer"
	"vaultlink/sidecar"
	"vaultlink/sidecar/agents"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/selection"
	"vaultlink/tray"
)

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Try vaultlink on a temporary sample vault; changes no setting",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			folder, err := os.MkdirTemp("", "vaultlink-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(folder)
			root, err := makeSampleVault(filepath.Join(folder, "Sample"))
			if err != nil {
				return fmt.Errorf("cannot make the sample vault: %w", err)
			}
			defer control.Forget(root)
			return runDemo(cmd, root)
		},
	}
}

func makeSampleVault(folder string) (root string, err error) {
	if err := os.CopyFS(folder, sample.FS); err != nil {
		return "", err
	}
	if root, err = realFolder(folder); err != nil {
		return "", err
	}
	return root, installer.AddObsidianPlugin(root)
}

func runDemo(cmd *cobra.Command, root string) error {
	ctx, stop := context.WithCancel(cmd.Context())
	var serving sync.WaitGroup
	defer serving.Wait()
	defer stop()

	listening, ended := make(chan struct{}), make(chan error, 1)
	announce := sync.OnceFunc(func() { close(listening) })
	serving.Go(func() {
		defer stop()
		ended <- sidecar.Serve(ctx, root, sidecar.Options{Transient: true, OnListen: func(control.Status) { announce() }})
	})
	select {
	case err := <-ended:
		return err
	case <-listening:
	}
	if err := introduceDemo(ctx, cmd.OutOrStdout(), root); err != nil {
		return err
	}
	return tray.Run(ctx, tray.Options{Only: root, Messages: cmd.ErrOrStderr()})
}

func introduceDemo(ctx context.Context, out io.Writer, root string) error {
	client, err := control.Find(root)
	if err != nil {
		return err
	}
	passage := sidecar.Passage{Path: sample.Note, Lines: selection.Lines{First: sample.FirstLine, Last: sample.LastLine}}
	if err := client.Call(ctx, "select", passage, nil); err != nil {
		return err
	}
	var preview sidecar.Text
	if err := client.Call(ctx, "preview", nil, &preview); err != nil {
		return err
	}
	line, err := agents.LaunchLine(agents.Launch{Root: root, Port: client.Status.Port})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, `A passage of the sample vault is selected. An agent gets this with your next prompt:

%s

Paste this line in another terminal, then ask about the selection:

  %s

Ctrl-C ends the demo and deletes its vault.
`, preview.Text, line)
	return err
}
