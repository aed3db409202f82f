// Package history records what each agent turn changed in a vault, tells the
// agent which links it broke, and takes turns back.
//
// The hooks say when tools start and end. At each such moment the recorder
// compares the vault's snapshot with the one before, and gives the changes to
// the tools that ran in between.
package history

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"

	"vaultlink/graph"
	"vaultlink/graph/note"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/vault"
)

const (
	labelLength = 80
	// endWait bounds the work on a tool's end, which goes on after its hook gives up.
	endWait   = 30 * time.Second
	closeWait = 2 * time.Second
)

// An Event is one call of a Claude Code hook.
type Event struct {
	Name      string // hook_event_name
	Session   string
	PromptID  string
	AgentID   string // of a subagent
	Prompt    string
	ToolUseID string
	Tool      string
	File      string // absolute; of a tool that writes one file
	PID       int    // of the agent
}

// An actor is a session's main agent or one of its subagents.
type actor struct{ session, agent string }

func (e Event) actor() actor { return actor{e.Session, e.AgentID} }

// Config is what a Recorder works with.
type Config struct {
	Root     string
	Vault    *vault.Vault
	Settings func() settings.Settings
	Save     func(ctx context.Context, path string) (bool, error) // has the editor save a note
	Log      *slog.Logger
}

// A Recorder keeps the history of one vault.
type Recorder struct {
	config Config
	hooked sync.Map // the pids of agents whose hooks call
	typing typing

	mu      sync.Mutex
	store   *store
	last    *graph.View // the vault at the last checkpoint
	running []*tool     // oldest first
	turns   map[turnKey]*turn
	untold  map[actor]*untold
	// slowReport is the time past which making a report again would not get it to a hook.
	slowReport time.Duration
}

// New makes a Recorder.
func New(c Config) *Recorder {
	return &Recorder{
		config: c, store: storeOf(c.Root),
		typing: typing{abs: c.Vault.Abs, notes: map[string]*typedNote{}},
		turns:  map[turnKey]*turn{}, untold: map[actor]*untold{}, slowReport: 500 * time.Millisecond,
	}
}

// Start takes the first snapshot, so that a tool that is already running has one
// to be compared with. It waits for the vault's index.
func (r *Recorder) Start(ctx context.Context) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.prune()
	_ = r.checkpoint(ctx, nil) // the next event tries again
}

// Close stores what the running tools have changed so far.
func (r *Recorder) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), closeWait)
	defer cancel()
	r.abandon(ctx, func(*tool) bool { return true })
	if err := r.store.flush(); err != nil {
		r.config.Log.Error("the latest changes are lost to the history", "error", err)
	}
}

// Kept says whether the vault at root has a history.
func Kept(root string) bool { return len(storeOf(root).ids()) > 0 }

// Observe takes every hook event. It gives the damage report that the model is
// due on PostToolBatch, by when a later call of the batch may have mended what an
// earlier one broke, and on UserPromptSubmit, which follows an interrupted batch.
func (r *Recorder) Observe(ctx context.Context, e Event) (report string) {
	r.hooked.Store(e.PID, true)
	r.mu.Lock()
	defer r.mu.Unlock()
	patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), endWait)
	defer cancel()
	own := func(t *tool) bool { return t.actor == e.actor() }
	switch e.Name {
	case "PreToolUse":
		r.start(ctx, e)
	case "PostToolUse", "PostToolUseFailure":
		r.end(patient, e)
	case "PostToolBatch":
		r.abandon(patient, own)
		return r.report(ctx, e.actor())
	case "UserPromptSubmit":
		// A prompt typed in mid-turn has the turn's id, and interrupts nothing.
		r.abandon(patient, func(t *tool) bool { return own(t) && (e.PromptID == "" || t.turn.Prompt != e.PromptID) })
		r.beginTurn(e)
		return r.report(ctx, e.actor())
	case "Stop", "StopFailure":
		r.abandon(patient, own)
		r.prune()
	case "SubagentStop":
		if e.AgentID != "" {
			r.abandon(patient, own)
			r.handOver(e.actor())
		}
	case "SessionEnd":
		r.abandon(patient, func(t *tool) bool { return t.actor.session == e.Session })
		r.forget(e)
	}
	return ""
}

// Hooked says whether the agent with that pid hears of damage through hooks.
func (r *Recorder) Hooked(pid int) bool {
	_, known := r.hooked.Load(pid)
	return known && pid != 0
}

type turnKey struct{ session, prompt string }

func (r *Recorder) turnOf(e Event) *turn {
	key := turnKey{e.Session, e.PromptID}
	if r.turns[key] == nil {
		r.turns[key] = &turn{header: header{Source: ByAgent, Session: e.Session, Prompt: e.PromptID}}
	}
	return r.turns[key]
}

func (r *Recorder) beginTurn(e Event) {
	for key := range r.turns {
		if key.session == e.Session && (key.prompt != e.PromptID || key.prompt == "") {
			delete(r.turns, key) // the store finds it again if a subagent still works on it
		}
	}
	if t := r.turnOf(e); t.Label == "" {
		t.Label = labelOf(e.Prompt)
	}
}

// labelOf gives the start of a text, on one line.
func labelOf(text string) string {
	return note.Clip(strings.Join(strings.Fields(note.Clip(text, 10*labelLength)), " "), labelLength)
}

func (r *Recorder) forget(e Event) {
	r.hooked.Delete(e.PID)
	for key := range r.turns {
		if key.session == e.Session {
			delete(r.turns, key)
		}
	}
	for a := range r.untold {
		if a.session == e.Session {
			delete(r.untold, a)
		}
	}
}

func (r *Recorder) prune() {
	s := r.config.Settings()
	r.store.prune(time.Duration(s.HistoryDays)*24*time.Hour, int64(s.HistoryMB)<<20)
}
