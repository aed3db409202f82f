package control

import (
	"encoding/json"

	"github.com/gofrs/flock"

	"vaultlink/sidecar/settings"
)

// TrayReport is what the process that supervises the sidecars tells the others.
type TrayReport struct {
	Version string            `json:"version"`
	Faults  map[string]string `json:"faults"` // why a sidecar keeps stopping, by vault
}

// TrayLockPath is the file that the tray or the service locks while it supervises.
func TrayLockPath() string { return settings.Dir("run", "tray.lock") }

// TrayReportPath is where it publishes its TrayReport.
func TrayReportPath() string { return settings.Dir("run", "tray.report") }

// TrayQuitPath is the file whose creation asks it to end.
func TrayQuitPath() string { return settings.Dir("run", "tray.quit") }

// TrayLock takes the right to supervise the sidecars, or fails with ErrHeld.
func TrayLock() (*flock.Flock, error) { return hold(TrayLockPath()) }

// TrayRunning says whether the tray or the service is running.
func TrayRunning() bool { return held(TrayLockPath()) }

// ReadTrayReport gives the report of the tray or the service, if one is running.
func ReadTrayReport() (report TrayReport, running bool) {
	if !TrayRunning() {
		return report, false
	}
	if data, err := settings.ReadFile(TrayReportPath()); err == nil {
		_ = json.Unmarshal(data, &report) // an unreadable report names no fault
	}
	return report, true
}
