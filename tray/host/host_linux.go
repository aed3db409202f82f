package host

import (
	"context"
	"strings"

	"github.com/godbus/dbus/v5"
)

func pickers() [][]string {
	return [][]string{
		{"zenity", "--file-selection", "--directory", "--title=Add a folder"},
		{"kdialog", "--title", "Add a folder", "--getexistingdirectory"},
	}
}

// Bus opens a new connection to the session bus, and never launches a bus. The
// shared connection is left to the systray library, which stops following panel
// restarts at the first signal that it did not ask for.
func Bus(ctx context.Context) (*dbus.Conn, error) {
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

// Notify shows a desktop notification.
func Notify(title, body string) error {
	// The bus may first have to start the notification server.
	ctx, cancel := context.WithTimeout(context.Background(), 5*patience)
	defer cancel()
	bus, err := Bus(ctx)
	if err != nil {
		return err
	}
	defer bus.Close()
	body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body) // it is markup
	return bus.Object("org.freedesktop.Notifications", "/org/freedesktop/Notifications").CallWithContext(ctx,
		"org.freedesktop.Notifications.Notify", 0,
		"vaultlink", uint32(0), "vaultlink", title, body, []string{}, map[string]dbus.Variant{}, int32(-1)).Err
}
