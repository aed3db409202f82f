package tray

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"

	"vaultlink/assets/icons"
	"vaultlink/installer/sessionbus"
)

var errBusGone = errors.New("the session bus has gone")

func iconFile(state icons.State) []byte { return state.PNG() }

// escapeLabel keeps an underscore from marking a shortcut.
func escapeLabel(label string) string { return strings.ReplaceAll(label, "_", "__") }

// findDesktop says why there can be no icon, if there can be none.
func findDesktop(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	bus, err := sessionbus.Open(ctx)
	if err != nil {
		return fmt.Errorf("there is no desktop, or no session bus (%w)", err)
	}
	return bus.Close()
}

// showIcon shows the view until ctx ends or the bus dies.
func showIcon(ctx context.Context, v *view) (err error) {
	bus, err := sessionbus.Open(ctx)
	if err != nil {
		return err
	}
	defer bus.Close()
	defer func() {
		// The library panics when it sets an icon on a dead bus.
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%w (%v)", errBusGone, failure)
		}
	}()
	// The library loses what is set while it starts, so the first menu is drawn
	// before that, and the next one after.
	c := newCanvas(ctx, v)
	systray.SetTitle("vaultlink")
	c.draw(v.first(bus.Context()))
	start, _ := systray.RunWithExternalLoop(nil, nil) // its end only closes the connection, or panics without one
	start()
	go v.warnOfNoHost(bus)
	v.follow(bus.Context(), c.draw)
	return errBusGone
}

// warnOfNoHost gives the panel some time, since at login it may start after us.
func (v *view) warnOfNoHost(bus *dbus.Conn) {
	for range 10 {
		if present, err := sessionbus.HasTrayHost(bus.Context(), bus); present || err != nil {
			return
		}
		time.Sleep(300 * time.Millisecond)
	}
	v.notify("", "this desktop has no tray host, so the icon is not shown; the vaults are served anyway. On GNOME, install the AppIndicator extension")
}
