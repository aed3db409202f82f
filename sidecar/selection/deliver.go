package selection

import (
	"slices"
	"time"

	"vaultlink/sidecar/ide"
)

// The gaps between the repeats of an agent's first selection double from
// firstRepeat up to lastRepeat.
const (
	firstRepeat = 250 * time.Millisecond
	lastRepeat  = 4 * time.Second
)

// promptDelay is the most by which word of a prompt trails it: the CLI runs its
// prompt hooks in between.
const promptDelay = 2 * time.Second

// copyHeld is what one agent was last sent.
type copyHeld struct {
	of   *Selection
	sent Shared
	used bool // by a prompt, after which sending it again would cost the user twice
	// resent is when it was last sent again, with no act of the user's.
	resent time.Time
}

// Prompted notes that a prompt has used up an agent's copy.
func (s *Sharer) Prompted(agent *ide.Agent) {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.held[agent]
	if held == nil || held.sent.FilePath == "" {
		return
	}
	// A copy that crossed the prompt on its way would serve the next one too.
	if !held.used && time.Since(held.resent) < promptDelay {
		agent.Notify("selection_changed", Shared{}.notification(agent.Kind().LineBase))
	}
	held.used = true
}

// deliver sends shared, which was made from of, to the agents that need it.
// With no of, it withdraws what they hold.
func (s *Sharer) deliver(of *Selection, shared Shared) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.allowed() != nil { // a pause may have overtaken the work
		shared = Shared{}
	}
	connected := map[*ide.Agent]*copyHeld{}
	for _, agent := range s.Agents() {
		held := s.held[agent]
		if held == nil && of == nil {
			continue
		}
		kind := agent.Kind()
		if held == nil {
			held = &copyHeld{}
			if kind.AnnouncesPrompts && shared.FilePath != "" {
				s.repeat(agent, of, firstRepeat)
			}
		}
		connected[agent] = held
		fresh := of != nil && of != held.of
		if fresh {
			held.of, held.used = of, false
		}
		if s.needs(held, shared, fresh, kind.AnnouncesPrompts) {
			agent.Notify("selection_changed", shared.notification(kind.LineBase))
			if held.sent, held.resent = shared, (time.Time{}); !fresh {
				held.resent = time.Now()
			}
		}
	}
	s.held = connected
}

func (s *Sharer) needs(held *copyHeld, shared Shared, fresh, announcesPrompts bool) bool {
	switch {
	case shared.FilePath == "":
		return held.sent.FilePath != ""
	case fresh:
		return true
	case shared.sameForModel(held.sent):
		return false
	case !held.used && (announcesPrompts || held.sent.FilePath == ""):
		return true
	}
	// It may have been used, but is replaced all the same if it tells too much.
	return slices.ContainsFunc(held.sent.quoted, s.withdrawn)
}

// withdrawn says whether a note is now private, or gone, as into a private folder.
func (s *Sharer) withdrawn(path string) bool {
	view := s.Vault.Peek()
	return view == nil || view.Read(path) == nil || s.Vault.Private(path)
}

// repeat sends an agent's first selection again while it is unused. On a busy
// machine Claude Code starts to listen some time after its handshake, and gives
// no sign of it. A repeat only replaces the copy before it.
func (s *Sharer) repeat(agent *ide.Agent, of *Selection, gap time.Duration) {
	time.AfterFunc(gap, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		held := s.held[agent]
		if held == nil || held.of != of || held.used || held.sent.FilePath == "" {
			return
		}
		agent.Notify("selection_changed", held.sent.notification(agent.Kind().LineBase))
		held.resent = time.Now()
		if gap < lastRepeat {
			s.repeat(agent, of, 2*gap)
		}
	})
}
