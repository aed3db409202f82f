package autostart

import (
	"errors"

	"golang.org/x/sys/windows/registry"
)

const (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// approvalKey holds the switches of Task Manager's Startup tab.
	approvalKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
)

// valueName is a variable so that tests leave the user's own entry alone.
var valueName = "vaultlink"

// Sources lists no files to watch, since the entry is in the registry.
func Sources() []string { return nil }

func command(program string) string { return `"` + program + `"` }

func readEntry() string {
	key, err := registry.OpenKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	entry, _, _ := key.GetStringValue(valueName)
	return entry
}

func writeEntry(program string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return errors.Join(key.SetStringValue(valueName, command(program)), deleteValue(approvalKey))
}

func removeEntry() error { return errors.Join(deleteValue(runKey), deleteValue(approvalKey)) }

func deleteValue(path string) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err == nil {
		defer key.Close()
		err = key.DeleteValue(valueName)
	}
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

// switchedOff reads Task Manager's switch, whose first byte is odd when it is off.
func switchedOff(string) bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, approvalKey, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	defer key.Close()
	approval, _, _ := key.GetBinaryValue(valueName)
	return len(approval) > 0 && approval[0]%2 == 1
}
