// Package autostart starts the tray at login: by an XDG entry, a LaunchAgent or
// the Run key.
package autostart

import (
	"fmt"
	"strings"

	"vaultlink/installer/program"
)

// Enabled says whether the tray starts at login.
func Enabled() bool {
	entry := readEntry()
	return entry != "" && !switchedOff(entry)
}

// Set makes this binary start at login, or removes the entry.
func Set(on bool) error {
	if !on {
		if err := removeEntry(); err != nil {
			return fmt.Errorf("cannot turn off start at login: %w", err)
		}
		return nil
	}
	path, err := program.Lasting()
	if err != nil {
		return err
	}
	if err := writeEntry(path); err != nil {
		return fmt.Errorf("cannot turn on start at login: %w", err)
	}
	return nil
}

// Stale says whether login starts another binary, where it could start this one.
func Stale() bool {
	path, err := program.Lasting()
	return err == nil && Enabled() && !strings.Contains(readEntry(), command(path))
}
