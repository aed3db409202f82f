package doctor

import (
	"context"
	"os"
	"runtime"

	"github.com/atotto/clipboard"

	"vaultlink/installer/sessionbus"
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
	switch present, err := hasTrayHost(ctx); {
	case err != nil:
		return finding(Warn, check, "there is no session bus, so no icon shows; use `vaultlink status`, and `vaultlink service install` on a machine with no desktop")
	case !present:
		return finding(Warn, check, "no panel shows tray icons; add a status tray to the panel (on GNOME, the AppIndicator extension)")
	}
	return finding(Pass, check, "a panel shows tray icons")
}

func hasTrayHost(ctx context.Context) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	bus, err := sessionbus.Open(ctx)
	if err != nil {
		return false, err
	}
	defer bus.Close()
	return sessionbus.HasTrayHost(ctx, bus)
}
