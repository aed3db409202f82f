package autostart

import (
	"testing"

	"vaultlink/sidecar/sidecartest"
)

func TestAnEntryThatTheDesktopSwitchedOffIsOff(t *testing.T) {
	home := sidecartest.Home(t)
	t.Setenv("XDG_CONFIG_HOME", home)
	runAs(t, "/bin/vaultlink")
	for _, mark := range []string{"Hidden=true", "X-GNOME-Autostart-enabled=false"} {
		set(t, true)
		sidecartest.Write(t, home, "autostart/vaultlink.desktop", readEntry()+mark+"\n")
		if Enabled() {
			t.Errorf("on, despite %s", mark)
		}
	}
}
