package service

import (
	"html"
	"os"

	kardianos "github.com/kardianos/service"

	"vaultlink/sidecar/settings"
)

const (
	definitionFile = "Library/LaunchAgents/" + name + ".plist"
	remedy         = "see `launchctl list vaultlink`"
)

// Advice is what else the user needs for the service to run unattended.
const Advice = "It runs while you are logged in."

func open(c *kardianos.Config) (kardianos.Service, error) {
	c.Option["RunAtLoad"] = true
	c.Option["LogDirectory"] = settings.Dir("logs") // the default is the home folder
	if err := os.MkdirAll(settings.Dir("logs"), 0o700); err != nil {
		return nil, err
	}
	return kardianos.New(nil, c)
}

func quote(executable string) string { return ">" + html.EscapeString(executable) + "<" }
