// Package history records what each agent turn changed in a vault, tells the
// agent which links it broke, and takes turns back.
package history

import (
	"context"
	"sync"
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

// A Recorder keeps the history of one vault.
type Recorder struct {
	hooked sync.Map // the pids of agents whose hooks call
}

// Observe takes every hook event. It gives the damage report that the model is
// due, on PostToolBatch and UserPromptSubmit.
func (r *Recorder) Observe(_ context.Context, e Event) (report string) {
	r.hooked.Store(e.PID, true)
	return ""
}

// Hooked says whether the agent with that pid hears of damage through hooks.
func (r *Recorder) Hooked(pid int) bool {
	_, known := r.hooked.Load(pid)
	return known && pid != 0
}
