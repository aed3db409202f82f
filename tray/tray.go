// Package tray is the desktop program. It has two halves that share only files:
// one keeps the enabled vaults served, and the other shows them in a menu. So
// the menu works the same when the service does the serving, and no fault of
// the desktop's stops a sidecar.
package tray

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/gofrs/flock"

	"vaultlink/assets"
	"vaultlink/installer/program"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
	"vaultlink/tray/host"
	"vaultlink/tray/supervisor"
)

// Options choose how the tray runs.
type Options struct {
	// Headless serves with no icon, after waiting for any tray to end.
	Headless bool
	// Only shows just this vault, which the caller serves, and changes no setting.
	Only string
	// Messages gets what is worth saying on a terminal; nil is stderr.
	Messages io.Writer
}

// tray is what both halves use.
type tray struct {
	Options
	log        *slog.Logger
	quit       context.CancelCauseFunc
	supervisor *supervisor.Supervisor
	post       *supervisor.Post // set before the supervisor wants any vault
}

// errQuit is the cause of an end that the user asked for.
var errQuit = errors.New("quit")

// Run runs the tray until Quit or the end of ctx. macOS needs it to be called
// on the main goroutine.
func Run(parent context.Context, o Options) error {
	if o.Messages == nil {
		o.Messages = os.Stderr
	}
	ctx, quit := context.WithCancelCause(parent)
	defer quit(nil)
	t := &tray{Options: o, quit: quit, log: slog.New(slog.DiscardHandler)}
	t.supervisor = supervisor.New(supervisor.Config{Command: sidecarCommand, OnFaults: t.publish, Timing: supervisor.DefaultTiming()})
	if o.Only != "" {
		t.show(ctx, findDesktop(ctx))
		<-ctx.Done()
		return nil
	}
	err := t.run(ctx)
	if cause := context.Cause(ctx); err == nil && parent.Err() == nil && !errors.Is(cause, errQuit) {
		err = cause
	}
	if err != nil && !o.Headless {
		_ = host.Notify("vaultlink has stopped", err.Error()) // there may be no terminal to say it on
	}
	return err
}

func (t *tray) run(ctx context.Context) error {
	// Asked now, the path is still that of the installed file.
	if _, err := program.Console(); err != nil {
		return err
	}
	if _, err := os.UserHomeDir(); err != nil {
		return fmt.Errorf("there is no home folder for the settings: %w", err)
	}
	var noDesktop error
	if !t.Headless {
		noDesktop = findDesktop(ctx)
	}
	iconLock := flock.New(settings.Dir("run", "icon.lock"))
	defer iconLock.Close()
	if first, err := t.isFirst(iconLock, noDesktop); !first {
		return err
	}

	logFile := settings.OpenLog("tray")
	defer logFile.Close()
	log := slog.New(slog.NewTextHandler(logFile, nil))
	t.log, t.supervisor.Log = log, log
	log.Info("started", "version", assets.Version, "headless", t.Headless)
	t.quitOnRequest(ctx)
	served := make(chan struct{})
	go func() {
		defer close(served)
		t.quit(t.serve(ctx))
	}()
	if !t.Headless {
		t.show(ctx, noDesktop)
		// If the desktop has gone, the next one's tray must be able to show an icon.
		iconLock.Close()
	}
	<-served
	return nil
}

// isFirst takes the icon's lock if there is to be an icon. It hands over to a
// running tray, by saying where that is, when this one would add nothing.
func (t *tray) isFirst(iconLock *flock.Flock, noDesktop error) (first bool, err error) {
	switch {
	case t.Headless:
		return true, nil
	case noDesktop != nil:
		first = !control.TrayRunning()
	default:
		if err = os.MkdirAll(control.RunDir(), 0o700); err == nil {
			first, err = iconLock.TryLock()
		}
	}
	if err != nil {
		return false, fmt.Errorf("cannot use the run folder: %w", err)
	}
	if !first {
		t.handOver(noDesktop == nil)
	}
	return first, nil
}

func (t *tray) handOver(desktop bool) {
	message := "already running; `vaultlink status` shows the vaults"
	if report, _ := control.ReadTrayReport(); report.Version != "" && report.Version != assets.Version {
		message = fmt.Sprintf("version %s is already running; quit it to start version %s", report.Version, assets.Version)
	} else if desktop {
		message = "already running; its icon is in the tray"
	}
	t.say(message)
	if desktop {
		_ = host.Notify("vaultlink", message) // it has been said on the terminal
	}
}

// show shows the icon until ctx ends or the desktop fails.
func (t *tray) show(ctx context.Context, err error) {
	if err == nil {
		err = showIcon(ctx, newView(t))
	}
	if err != nil && ctx.Err() == nil {
		t.say(fmt.Sprintf("no tray icon: %v; serving anyway, until interrupted", err))
	}
}

// quitOnRequest lets `uninstall` end the tray, on systems without signals too.
func (t *tray) quitOnRequest(ctx context.Context) {
	request := control.TrayQuitPath()
	_ = os.Remove(request) // an old one
	changed := t.watch(ctx, request)
	go func() {
		for awaitChange(ctx, changed) {
			if _, err := os.Stat(request); err == nil {
				t.quit(errQuit)
			}
		}
	}()
}

// say tells the terminal and the log.
func (t *tray) say(message string) {
	t.log.Warn(message)
	fmt.Fprintln(t.Messages, "vaultlink:", message)
}
