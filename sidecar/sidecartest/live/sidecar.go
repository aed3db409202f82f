// Package live runs a real sidecar inside a test, with scripted agents.
package live

import (
	"context"
	"sync"
	"testing"

	"vaultlink/sidecar"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

// Sidecar is a running sidecar.
type Sidecar struct {
	Root   string
	Client *control.Client
	// Stop ends it, and waits. The test's end does so too.
	Stop func()
}

// Start serves the vault at root. The test must have called sidecartest.Home.
func Start(t testing.TB, root string) *Sidecar {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	listening, ended := make(chan struct{}), make(chan error, 1)
	announce := sync.OnceFunc(func() { close(listening) })
	options := sidecar.Options{OnListen: func(control.Status) { announce() }}
	go func() { ended <- sidecar.Serve(ctx, root, options) }()
	select {
	case <-listening:
	case err := <-ended:
		cancel()
		t.Fatalf("the sidecar did not start: %v", err)
	}
	s := &Sidecar{Root: root, Stop: sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Errorf("the sidecar failed: %v", err)
		}
	})}
	t.Cleanup(s.Stop)
	var err error
	if s.Client, err = control.Find(root); err != nil {
		t.Fatal(err)
	}
	return s
}

// Do runs an op that must succeed.
func (s *Sidecar) Do(t testing.TB, op string, in, out any) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), sidecartest.Patience)
	defer cancel()
	if err := s.Client.Call(ctx, op, in, out); err != nil {
		t.Fatalf("%s: %v", op, err)
	}
}

// Status asks for the sidecar's status.
func (s *Sidecar) Status(t testing.TB) (status control.Status) {
	t.Helper()
	s.Do(t, "status", nil, &status)
	return status
}

// Configure changes the vault's settings, and returns once they apply.
func (s *Sidecar) Configure(t testing.TB, change func(*settings.Vault)) {
	t.Helper()
	if err := settings.UpdateVault(s.Root, change); err != nil {
		t.Fatal(err)
	}
	s.Do(t, "reload", nil, nil)
}
