package supervisor

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/gofrs/flock"

	"vaultlink/assets"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
)

// Report is what the supervising process tells the others.
type Report struct {
	Version string            `json:"version"`
	Faults  map[string]string `json:"faults"` // by vault
}

// A Post is the sole right to supervise, which the tray or the service holds.
type Post struct{ lock *flock.Flock }

func reportPath() string { return settings.Dir("run", "tray.report") }

// TakePost waits until no other process supervises, and takes its place.
func TakePost(ctx context.Context) (*Post, error) {
	for ctx.Err() == nil {
		lock, err := control.TrayLock()
		if errors.Is(err, control.ErrHeld) {
			awaitRelease(ctx, settings.Dir("run", "tray.lock"))
			continue
		}
		if err != nil {
			return nil, err
		}
		settings.RemoveDrafts(reportPath())
		_ = os.Remove(reportPath()) // a killed supervisor's
		return &Post{lock}, nil
	}
	return nil, ctx.Err()
}

// Publish replaces the Report.
func (*Post) Publish(faults map[string]string) error {
	data, err := json.Marshal(Report{assets.Version, faults})
	if err != nil {
		return err
	}
	return settings.WriteFile(reportPath(), data)
}

// Leave gives the post up.
func (p *Post) Leave() {
	_ = os.Remove(reportPath())
	p.lock.Close()
}

// Published gives the Report of the supervising process, if there is one.
func Published() (report Report, running bool) {
	if !control.TrayRunning() {
		return report, false
	}
	if data, err := settings.ReadFile(reportPath()); err == nil {
		_ = json.Unmarshal(data, &report) // an unreadable report names no fault
	}
	return report, true
}

// AwaitVault returns once no sidecar serves the vault, or ctx ends.
func AwaitVault(ctx context.Context, root string) {
	awaitRelease(ctx, settings.Dir("run", settings.VaultID(root)+".lock"))
}

// awaitRelease blocks on a lock, since a killed holder causes no file event.
// The system call cannot be cancelled, so it may outlast ctx.
func awaitRelease(ctx context.Context, path string) {
	released := make(chan struct{})
	go func() {
		defer close(released)
		lock := flock.New(path)
		defer lock.Close()
		if lock.RLock() != nil {
			sleep(ctx, time.Second) // keeps the caller's loop from spinning
		}
	}()
	select {
	case <-ctx.Done():
	case <-released:
	}
}
