package hooks

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
)

// probeLimit is how long a sidecar that has been late gets to show that it lives.
const probeLimit = 50 * time.Millisecond

func askSidecar(ctx context.Context, root, op string, in, out any) error {
	client, err := control.Find(root)
	if err != nil {
		return err
	}
	return client.Call(ctx, op, in, out)
}

// lateMark is a file by which one hook warns the next. Several hooks run around
// each tool call, and a stuck sidecar would cost each of them its whole time.
func lateMark(root string) string {
	return filepath.Join(control.RunDir(), settings.VaultID(root)+".late")
}

func markLate(root string) { _ = os.WriteFile(lateMark(root), nil, 0o600) } // it only saves time

// stuck says whether a sidecar was late for an earlier hook, and is silent still.
func stuck(ctx context.Context, root string) bool {
	if _, err := os.Stat(lateMark(root)); err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	if err := askSidecar(ctx, root, "status", nil, nil); errors.Is(err, context.DeadlineExceeded) {
		return true
	}
	_ = os.Remove(lateMark(root))
	return false
}
