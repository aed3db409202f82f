package doctor

import (
	"context"
	"os"
	"runtime"

	"github.com/atotto/clipboard"
	"github.com/godbus/dbus/v5"
)

// usesFreedesktop says whether the clipboard and the tray are optional parts of the system.
const usesFreedesktop = runtime.GOOS != "windows" && runtime.GOOS != "darwin"

// checkClipboard neither reads nor replaces what the user has copied.
func checkClipboard() Finding {
	// WSL reaches the Windows clipboard with no display.
	display := os.Getenv("DISPLAY") + os.Getenv("WAYLAND_DISPLAY") + os.Getenv("WSL_DISTRO_NAME")
	switch {
	case clipboard.Unsupported:
		return finding(Warn, "clipboard", "there is no clipboard tool, so launch lines are only shown; install wl-clipboard or xclip")
	case usesFreedesktop && display == "":
		return finding(Warn, "clipboard", "there is no display, so nothing can be copied; print the line with `vaultlink launch-line`")
	}
	return finding(Pass, "clipboard", "available")
}

func checkTrayHost(ctx context.Context) Finding {
	const check = "tray host"
	if !usesFreedesktop {
		return finding(Pass, check, "part of the system")
	}
	switch present, err := busHas(ctx, "org.kde.StatusNotifierWatcher"); {
	case err != nil:
		return finding(Warn, check, "there is no session bus, so no icon shows; use `vaultlink status`, and `vaultlink service install` on a machine with no desktop")
	case !present:
		return finding(Warn, check, "no panel shows tray icons; add a status tray to the panel (on GNOME, the AppIndicator extension)")
	}
	return finding(Pass, check, "a panel shows tray icons")
}

// busHas uses a connection of its own, since the tray's library needs the shared
// one to itself.
func busHas(ctx context.Context, name string) (present bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel() // closes the connection
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err == nil {
		err = bus.Auth(nil)
	}
	if err == nil {
		err = bus.Hello()
	}
	if err == nil {
		err = bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, name).Store(&present)
	}
	return present, err
}
