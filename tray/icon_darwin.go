//go:build cgo

package tray

import (
	"context"

	"fyne.io/systray"

	"vaultlink/assets/icons"
)

func iconFile(state icons.State) []byte { return state.PNG() }

func escapeLabel(label string) string { return label }

func findDesktop(context.Context) error { return nil }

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
