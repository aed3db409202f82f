//go:build !linux && !darwin

package service

import (
	"errors"

	kardianos "github.com/kardianos/service"
)

const (
	definitionFile = ""
	remedy         = "run `vaultlink autostart on`, or schedule `vaultlink tray --headless`"
)

// Advice is empty, as no service is ever installed here.
const Advice = ""

// open refuses, because a Windows service runs under another account, whose home
// has neither the user's settings nor the lock folder that the agent reads.
func open(*kardianos.Config) (kardianos.Service, error) {
	return nil, errors.New("this system has no services that run as the user; " + remedy)
}

func quote(executable string) string { return executable }
