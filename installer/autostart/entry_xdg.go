//go:build unix && !darwin

package autostart

import (
	"os"
	"path/filepath"
	"strings"
)

func entryFile() (string, error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(config, "autostart", "vaultlink.desktop"), nil
}

func entry(program string) string {
	return `[Desktop Entry]
Type=Application
Name=vaultlink
Comment=Make Obsidian the IDE of terminal agents
` + command(program) + `
Icon=vaultlink
Terminal=false
`
}

// command escapes twice: for an argument of Exec, then for any value of the file.
func command(program string) string {
	argument := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", `$`, `\$`, `%`, `%%`).Replace(program)
	argument = `"` + argument + `"`
	// The format bans = in a program's name, and GLib looks the name up before it
	// undoes %%. Both are fine in an argument.
	if strings.ContainsAny(program, "%=") {
		argument = `/bin/sh -c "exec \"\$0\"" ` + argument
	}
	return "Exec=" + strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(argument)
}

// switchedOff reads the marks that a desktop's own settings leave in the entry.
func switchedOff(entry string) bool {
	return strings.Contains(entry, "\nHidden=true") || strings.Contains(entry, "\nX-GNOME-Autostart-enabled=false")
}
