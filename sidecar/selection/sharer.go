package selection

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"vaultlink/graph"
	"vaultlink/graph/expand"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/ide"
	"vaultlink/sidecar/vault"
)

// Debounce is how long a selection must rest before it is sent, and the least
// time between two looks at whether its context has changed.
const Debounce = 150 * time.Millisecond

// Config is what a Sharer works with.
type Config struct {
	Vault   *vault.Vault
	Agents  func() []*ide.Agent
	Options func() expand.Options
	Sharing func() bool
	Log     *slog.Logger
}

// Sharer holds the selection, and keeps each agent's copy of it current.
type Sharer struct {
	Config
	wake chan struct{}

	mu       sync.Mutex
	debounce *time.Timer
	stale    bool       // a refresh is on its way
	current  Selection  // as of now
	settled  *Selection // as of the last rest; a new pointer for each
	latest   Selection  // the last one with text that could be shared
	held     map[*ide.Agent]*copyHeld
}

// NewSharer makes a Sharer with no selection. It sends nothing until Run.
func NewSharer(config Config) *Sharer {
	s := &Sharer{Config: config, wake: make(chan struct{}, 1), settled: &Selection{}, held: map[*ide.Agent]*copyHeld{}}
	s.debounce = time.AfterFunc(Debounce, s.settle)
	s.debounce.Stop()
	return s
}

// Set changes the selection.
func (s *Sharer) Set(selection Selection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current = selection
	s.debounce.Reset(Debounce)
}

// Clear forgets the selection, and those before it.
func (s *Sharer) Clear() {
	s.Set(Selection{})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = Selection{}
}

func (s *Sharer) settle() {
	allowed := s.allowed() == nil
	s.mu.Lock()
	s.settled = new(s.current)
	if allowed && !s.current.empty() {
		s.latest = s.current
	}
	s.mu.Unlock()
	s.Wake()
}

// Wake brings every agent's copy up to date soon.
func (s *Sharer) Wake() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Refresh is Wake for changes that may come in floods, such as those to notes.
func (s *Sharer) Refresh() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stale || s.settled.Path == "" {
		return
	}
	s.stale = true
	time.AfterFunc(Debounce, func() {
		s.mu.Lock()
		s.stale = false
		s.mu.Unlock()
		s.Wake()
	})
}

// Reconsider follows a change of settings. If sharing has stopped, each agent's
// copy is cleared before it returns.
func (s *Sharer) Reconsider() {
	if s.allowed() != nil {
		s.deliver(nil, Shared{})
	}
	s.Wake()
}

// Run sends until ctx ends.
func (s *Sharer) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
		}
		s.mu.Lock()
		settled := s.settled
		s.mu.Unlock()
		if len(s.Agents()) == 0 {
			s.deliver(nil, Shared{}) // forgets those that left
			continue
		}
		shared, _ := s.share(ctx, *settled, false) // what cannot be shared is cleared
		s.deliver(settled, shared)
	}
}

func (s *Sharer) allowed() error {
	if err := s.Vault.Paused(); err != nil {
		return err
	}
	if !s.Sharing() {
		return errNoShare
	}
	return nil
}

func (s *Sharer) share(ctx context.Context, selection Selection, cursorContext bool) (shared Shared, err error) {
	if err := s.allowed(); err != nil {
		return Shared{}, err
	}
	if selection.Path == "" {
		return Shared{}, errNothing
	}
	defer control.Recover(s.Log, "sharing the selection", &err)
	err = s.Vault.Ask(ctx, vault.Recent, func(view *graph.View) (err error) {
		shared, err = selection.share(view, s.Options(), cursorContext)
		return err
	})
	if err != nil {
		return Shared{}, err
	}
	return shared, nil
}
