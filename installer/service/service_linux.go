package service

import (
	"errors"
	"strconv"
	"strings"

	kardianos "github.com/kardianos/service"
)

const (
	definitionFile = ".config/systemd/user/" + name + ".service"
	remedy         = "see `systemctl --user status vaultlink`, or have your own init system run `vaultlink tray --headless`"
)

// Advice is what else the user needs for the service to run unattended.
const Advice = "To keep it running while you are logged out, run `loginctl enable-linger`."

// unit replaces the library's, which a user's systemd never starts, and which
// mangles a path with a space, % or $. The colon turns off $ expansion.
const unit = `[Unit]
Description=vaultlink, the Obsidian sidecar for terminal agents

[Service]
ExecStart=:{{range Dependencies}}{{.}}{{end}}{{range Arguments}} {{.}}{{end}}
Restart=on-failure
RestartSec=5

[Install]
WantedBy=default.target
`

// open always picks systemd: the library's other systems have no user services,
// and would write to /etc.
func open(c *kardianos.Config) (kardianos.Service, error) {
	c.Option["SystemdScript"] = unit
	// Dependencies is the one field that reaches the template untouched.
	c.Dependencies = []string{quote(c.Executable)}
	for _, system := range kardianos.AvailableSystems() {
		if system.String() == "linux-systemd" {
			return system.New(nil, c)
		}
	}
	return nil, errors.New("this build cannot manage systemd services")
}

func quote(executable string) string {
	quoted := strings.ReplaceAll(strconv.Quote(executable), "%", "%%")
	// systemd bans quotes and backslashes in a program's name, but not in an argument.
	if strings.ContainsAny(quoted, `'\`) {
		return `/bin/sh -c 'exec "$0" "$@"' ` + quoted
	}
	return quoted
}
