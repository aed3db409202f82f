//go:build cgo

package tray

import (
	"context"
	"errors"
	"os"

	"fyne.io/systray"

	"vaultlink/assets/icons"
)

func iconFile(state icons.State) []byte { return state.PNG() }

func escapeLabel(label string) string { return label }

// findDesktop keeps a remote login away from Cocoa, which needs a window server.
func findDesktop(context.Context) error {
	if os.Getenv("SSH_CONNECTION") != "" {
		return errors.New("there is no desktop in a remote login")
	}
	return nil
}

// showIcon shows the view until ctx ends. It must run on the main thread.
func showIcon(ctx context.Context, v *view) error {
	show := func() {
		defer systray.Quit()
		c := newCanvas(ctx, v)
		c.draw(v.first(ctx))
		v.follow(ctx, c.draw)
	}
	systray.Run(func() { go show() }, func() { v.quit(errQuit) })
	return nil
}
