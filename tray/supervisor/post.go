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

// A Post is the sole right to supervise, which the tray or the service holds.
type Post struct{ lock *flock.Flock }

// TakePost waits until no other process supervises, and takes its place.
func TakePost(ctx context.Context) (*Post, error) {
	for ctx.Err() == nil {
		lock, err := control.TrayLock()
		if errors.Is(err, control.ErrHeld) {
			awaitRelease(ctx, control.TrayLockPath())
			continue
		}
		if err != nil {
			return nil, err
		}
		settings.RemoveDrafts(control.TrayReportPath())
		_ = os.Remove(control.TrayReportPath()) // a killed supervisor's
		return &Post{lock}, nil
	}
	return nil, ctx.Err()
}

// Publish replaces the control.TrayReport.
func (*Post) Publish(faults map[string]string) error {
	data, err := json.Marshal(control.TrayReport{Version: assets.Version, Faults: faults})
	if err != nil {
		return err
	}
	return settings.WriteFile(control.TrayReportPath(), data)
}

// Leave gives the post up.
func (p *Post) Leave() {
	_ = os.Remove(control.TrayReportPath())
	p.lock.Close()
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
