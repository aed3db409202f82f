// Package control is how other processes find a vault's sidecar and call it.
package control

// The values of Status.State.
const (
	StateOff      = "off"
	StateIndexing = "indexing"
	StateReady    = "ready"
	StatePaused   = "paused"
	StateFault    = "fault"
)

// Status is what there is to say about one vault.
type Status struct {
	Path    string `json:"path"`
	Name    string `json:"name"`
	Enabled bool   `json:"enabled"`
	State   string `json:"state"`
	Port    int    `json:"port"`
	PID     int    `json:"pid"`
	Agents  int    `json:"agents"`
	Editor  bool   `json:"editor"`
	Notes   int    `json:"notes"`
	// Fault is the cause and remedy of StateFault.
	Fault string `json:"fault,omitempty"`
	// Notices are things to know that do not stop the serving.
	Notices []string `json:"notices,omitempty"`
	Version string   `json:"version,omitempty"`
}
