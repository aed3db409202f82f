package sidecar

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"vaultlink/assets"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
)

// The causes for which serving ends without a failure.
var (
	errStop    = errors.New("asked to stop")
	errRestart = errors.New("asked to restart")
)

// Options vary how a vault is served.
type Options struct {
	// Transient serving leaves no trace: its port is not stored, and it has no log.
	// Nor does it take over the restrictions of a vault that has gone.
	Transient bool
	// OnListen, if set, is called whenever agents can connect on a new port.
	OnListen func(control.Status)
}

// Serve serves the vault at root, which is a real path, until ctx ends or a
// command stops it.
func Serve(ctx context.Context, root string, options Options) error {
	if _, err := settings.Load(); err != nil {
		return err
	}
	claim, err := control.ClaimVault(root)
	if errors.Is(err, control.ErrHeld) {
		return alreadyServed(root)
	}
	if err != nil {
		return err
	}
	defer claim.Release()

	log := slog.New(slog.DiscardHandler)
	if !options.Transient {
		file := settings.OpenLog(settings.VaultID(root))
		defer file.Close()
		log = slog.New(slog.NewTextHandler(file, nil))
	}
	for {
		log.Info("starting", "vault", root, "version", assets.Version)
		err := serveOnce(ctx, root, claim, log, options)
		log.Info("stopped", "cause", err)
		if ctx.Err() != nil || errors.Is(err, errStop) {
			return nil
		}
		if !errors.Is(err, errRestart) {
			return err
		}
	}
}

func alreadyServed(root string) error {
	by := ""
	if other, err := control.Find(root); err == nil {
		by = fmt.Sprintf(" by process %d on port %d", other.Status.PID, other.Status.Port)
	}
	return fmt.Errorf("%s is already being served%s; use that sidecar, or stop it first", root, by)
}
