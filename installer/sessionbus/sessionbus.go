// Package sessionbus reaches a Linux desktop's D-Bus, for the tray and for doctor.
package sessionbus

import (
	"context"

	"github.com/godbus/dbus/v5"
)

// Open makes a new connection to the session bus, and never launches a bus. The
// shared connection is left to the systray library, which stops following panel
// restarts at the first signal that it did not ask for.
func Open(ctx context.Context) (*dbus.Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err != nil {
		bus.Close()
		return nil, err
	}
	return bus, nil
}

// HasTrayHost says whether a panel on the bus shows tray icons.
func HasTrayHost(ctx context.Context, bus *dbus.Conn) (present bool, err error) {
	err = bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").Store(&present)
	return present, err
}
