package sidecar

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"

	"vaultlink/sidecar/control"
)

// Handle runs ops on one vault: in its sidecar, or, while none is running, in
// this process, through the same code.
type Handle struct {
	root string
	as   role

	mu    sync.Mutex
	local *Sidecar
	users int // of local
}

// Do runs one op.
func Do(ctx context.Context, root, op string, in, out any) error {
	handle := &Handle{root: root}
	defer handle.Close()
	return handle.Call(ctx, op, in, out)
}

// Attach gives a Handle for a caller that runs many ops.
func Attach(root string) *Handle { return &Handle{root: root, as: role{live: true}} }

// Call runs an op, and decodes its answer into out unless that is nil.
func (h *Handle) Call(ctx context.Context, op string, in, out any) error {
	client, err := control.Find(h.root)
	if err == nil {
		err = client.Call(ctx, op, in, out)
	}
	if !errors.Is(err, control.ErrNotRunning) {
		h.Close() // a second index would only cost memory
		return err
	}
	local, err := h.acquire()
	if err != nil {
		return err
	}
	defer h.release()
	return local.ops.Call(ctx, op, in, out)
}

// Close frees this process's own index, unless a call is using it.
func (h *Handle) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.local != nil && h.users == 0 {
		h.local.close()
		h.local = nil
	}
}

func (h *Handle) acquire() (_ *Sidecar, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.local != nil {
		h.local.reload()
	} else {
		log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
		if h.local, err = newSidecar(context.Background(), h.root, log, h.as); err != nil {
			return nil, err
		}
	}
	h.users++
	return h.local, nil
}

func (h *Handle) release() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.users--
}
