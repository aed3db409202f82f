package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"vaultlink/sidecar/settings"
)

// ErrHeld says that another process already plays the part.
var ErrHeld = errors.New("held by another process")

// probeWait outlasts another process's look at whether a lock is held.
const probeWait = 150 * time.Millisecond

// RunDir holds the run file of each sidecar. It changes whenever a sidecar's
// status does, so it can be watched.
func RunDir() string { return settings.Dir("run") }

func runPath(root, extension string) string {
	return settings.Dir("run", settings.VaultID(root)+extension)
}

// runFile is what a sidecar publishes. The Obsidian plugin reads it too.
type runFile struct {
	Status
	Token string `json:"token"`
}

// A Claim is the sole right to serve a vault. It is a file lock, which the
// system frees however its holder dies, and which no reused pid can feign.
type Claim struct {
	root string
	lock *flock.Flock
}

// ClaimVault takes the right to serve the vault at root, or fails with ErrHeld.
func ClaimVault(root string) (*Claim, error) {
	lock, err := hold(runPath(root, ".lock"))
	if err != nil {
		return nil, err
	}
	settings.RemoveDrafts(runPath(root, ".json"))
	_ = os.Remove(runPath(root, ".json")) // a killed sidecar's
	return &Claim{root, lock}, nil
}

// Publish tells other processes the sidecar's status, and how to call it.
func (c *Claim) Publish(status Status, token string) error {
	data, err := json.Marshal(runFile{status, token})
	if err != nil {
		return err
	}
	return settings.WriteFile(runPath(c.root, ".json"), data)
}

// Release withdraws the run file and gives the vault up.
func (c *Claim) Release() {
	_ = os.Remove(runPath(c.root, ".json"))
	c.lock.Close()
}

// Forget removes the lock file of a vault that is gone for good. Any other must
// stay, or two processes could each lock a file of that name.
func Forget(root string) { _ = os.Remove(runPath(root, ".lock")) }

// Served says whether a sidecar holds the vault, even one that is still starting.
func Served(root string) bool { return held(runPath(root, ".lock")) }

func hold(path string) (*flock.Flock, error) {
	if err := os.MkdirAll(RunDir(), 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the run folder: %w", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeWait)
	defer cancel()
	lock := flock.New(path)
	locked, err := lock.TryLockContext(ctx, 5*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		locked, err = lock.TryLock() // on a busy machine the wait can pass with no try
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	if !locked {
		return nil, ErrHeld
	}
	return lock, nil
}

func held(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
