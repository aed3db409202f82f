// Package supervisor keeps one sidecar process alive for each wanted vault.
package supervisor

import (
	"context"
	"log/slog"
	"maps"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Config is how a Supervisor starts its sidecars, and how patient it is.
type Config struct {
	// Command makes the process that serves a vault until its stdin closes. An
	// error says why the vault cannot be served at present.
	Command func(root string) (*exec.Cmd, error)
	// OnFaults gets the cause for each vault that will not stay up, on every
	// change. It must not call the Supervisor.
	OnFaults func(map[string]string)
	Log      *slog.Logger
	Timing   Timing
}

// Timing holds a Supervisor's delays.
type Timing struct {
	Backoff func(failures int) time.Duration // before the next start
	Recheck time.Duration                    // after an error from Command
	Stable  time.Duration                    // a sidecar that lives this long has recovered
	Grace   time.Duration                    // between closing stdin and killing
}

// DefaultTiming restarts six times within the 16 s for which Claude Code redials.
func DefaultTiming() Timing {
	return Timing{
		Backoff: func(failures int) time.Duration {
			return min(50*time.Millisecond<<min(failures, 10), 30*time.Second)
		},
		Recheck: 2 * time.Second,
		Stable:  10 * time.Second,
		Grace:   2 * time.Second,
	}
}

// Supervisor runs sidecars. Its methods may be called from any goroutine.
type Supervisor struct {
	Config
	running sync.WaitGroup

	mu      sync.Mutex
	keepers map[string]*keeper
	leaving map[string]*keeper // the last one stopped, whose sidecar may still be running
	faults  map[string]string
}

// keeper is the goroutine that looks after one vault.
type keeper struct {
	stop     context.CancelFunc
	done     chan struct{}
	yielding atomic.Bool // to a sidecar that another process started
}

// New makes a Supervisor that wants no vault yet.
func New(config Config) *Supervisor {
	return &Supervisor{Config: config, keepers: map[string]*keeper{}, leaving: map[string]*keeper{}, faults: map[string]string{}}
}

// Want starts and stops sidecars, so that just these vaults are served.
func (s *Supervisor) Want(roots []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for root := range s.keepers {
		if !slices.Contains(roots, root) {
			s.stop(root)
		}
	}
	for _, root := range roots {
		if s.keepers[root] == nil {
			s.start(root)
		}
	}
}

// Restart replaces a wanted vault's sidecar, even a hung one, with no back-off.
// It is false, and does nothing, if another process serves the vault.
func (s *Supervisor) Restart(root string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if k := s.keepers[root]; k == nil || k.yielding.Load() {
		return false
	}
	s.stop(root)
	s.start(root)
	return true
}

// Close stops every sidecar, and waits until all have gone.
func (s *Supervisor) Close() {
	s.Want(nil)
	s.running.Wait()
}

func (s *Supervisor) start(root string) {
	ctx, cancel := context.WithCancel(context.Background())
	previous, next := s.leaving[root], &keeper{stop: cancel, done: make(chan struct{})}
	s.keepers[root] = next
	s.running.Go(func() {
		defer close(next.done)
		if previous != nil {
			<-previous.done
		}
		s.keep(ctx, root, next)
	})
}

func (s *Supervisor) stop(root string) {
	s.keepers[root].stop()
	s.leaving[root] = s.keepers[root]
	delete(s.keepers, root)
	s.record(root, "")
}

// setFault ignores a keeper that has been stopped.
func (s *Supervisor) setFault(ctx context.Context, root, fault string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() == nil {
		s.record(root, fault)
	}
}

func (s *Supervisor) record(root, fault string) {
	if s.faults[root] == fault {
		return
	}
	if s.faults[root] = fault; fault == "" {
		delete(s.faults, root)
	}
	s.OnFaults(maps.Clone(s.faults))
}
