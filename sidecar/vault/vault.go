// Package vault keeps a graph equal to one vault's files, and gives it out only
// through the privacy rules. File events are hints; the disk is the truth.
package vault

import (
	"context"
	"errors"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"vaultlink/sidecar/settings"
)

const (
	// settleDelay gathers a burst of events when no question is waiting.
	settleDelay = 50 * time.Millisecond
	// retryDelay is how often an unreachable vault is looked for.
	retryDelay = time.Second
)

// ErrPaused is the answer to every question of an agent while sharing is paused.
var ErrPaused = errors.New("sharing is paused for this vault; the user can resume it in the tray or with `vaultlink resume`")

var errClosed = errors.New("the vault is no longer served; start its sidecar again")

// Config is what Open needs.
type Config struct {
	Root     string // a real path
	Settings settings.Vault
	// Live is false for one command's use: nothing is watched, and the disk is
	// compared only when a question needs it.
	Live bool
	Log  *slog.Logger
	// OnChange is called, from one goroutine, after notes, rules or health change.
	OnChange func()

	newWatcher func() (folderWatcher, error) // replaced by tests
}

// A Vault is safe for concurrent use.
type Vault struct {
	config   Config
	settings atomic.Pointer[settings.Vault]
	life     context.Context
	stop     context.CancelFunc
	running  sync.WaitGroup

	turn    chan struct{} // held by whoever uses index
	index   index
	state   atomic.Pointer[state] // nil before the first walk ends
	guard   guard
	unsaved unsaved

	wake    signal // the disk or the settings may have changed
	changed signal // OnChange is due
	worked  signal // there may be garbage to hand back
}

// A signal is a request that is made once, however often it is raised.
type signal chan struct{}

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Open starts indexing and returns at once.
func Open(config Config) *Vault {
	if config.Log == nil {
		config.Log = slog.New(slog.DiscardHandler)
	}
	if config.newWatcher == nil {
		config.newWatcher = newSystemWatcher
	}
	v := &Vault{config: config, turn: make(chan struct{}, 1)}
	v.wake, v.changed, v.worked = make(signal, 1), make(signal, 1), make(signal, 1)
	v.life, v.stop = context.WithCancel(context.Background())
	v.settings.Store(&config.Settings)
	v.index = index{root: config.Root, life: v.life, log: config.Log, wake: v.wake, newWatcher: config.newWatcher}
	v.turn <- struct{}{} // so that no question, with its deadline, does the first walk
	v.running.Go(v.maintain)
	if config.OnChange != nil {
		v.running.Go(v.announce)
	}
	return v
}

// Close stops all watching.
func (v *Vault) Close() {
	v.stop()
	v.running.Wait()
}

// Configure applies new settings. Privacy and pausing hold when it returns.
func (v *Vault) Configure(s settings.Vault) {
	v.settings.Store(&s)
	v.guard.expire()
	v.wake.raise()
}

// Paused gives ErrPaused while sharing is paused.
func (v *Vault) Paused() error {
	if v.settings.Load().Paused {
		return ErrPaused
	}
	return nil
}

// maintain does the work that no question is waiting for.
func (v *Vault) maintain() {
	debug.SetGCPercent(buildGCPercent)
	v.update(time.Time{})
	<-v.turn
	if v.config.Live {
		v.running.Go(func() { thrift(v.life, v.worked) })
	}
	var watch ruleWatch
	for v.config.Live && v.life.Err() == nil {
		watch.follow(v)
		var retry <-chan time.Time
		if v.state.Load().fault != nil {
			retry = time.After(retryDelay)
		}
		select {
		case <-v.wake:
			sleep(v.life, settleDelay)
		case <-retry:
		case <-v.life.Done():
		}
		_, _ = v.current(v.life, time.Time{}) // Health has the fault
	}
	<-v.life.Done()
	v.turn <- struct{}{} // for good
	v.index.stopWatching()
}

func (v *Vault) announce() {
	for {
		select {
		case <-v.changed:
			v.config.OnChange()
		case <-v.life.Done():
			return
		}
	}
}

// sleep reports whether it slept to the end.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}
