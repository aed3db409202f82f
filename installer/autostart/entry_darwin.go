package autostart

import (
	"html"
	"os"
	"path/filepath"
)

const label = "vaultlink.tray"

func entryFile() (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(home, "Library", "LaunchAgents", label+".plist"), nil
}

// entry restarts the tray after a crash, but not after Quit.
func entry(program string) string {
	return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
	<key>Label</key><string>` + label + `</string>
	<key>ProgramArguments</key><array>` + command(program) + `</array>
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
	<key>LimitLoadToSessionType</key><string>Aqua</string>
	<key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`
}

func command(program string) string { return "<string>" + html.EscapeString(program) + "</string>" }

// switchedOff is false, because macOS keeps its Login Items switch where no program may read it.
func switchedOff(string) bool { return false }
