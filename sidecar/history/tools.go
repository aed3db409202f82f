package history

import (
	"context"
	"slices"
	"strings"
	"time"

	claudeplugin "vaultlink/assets/claude-plugin"
	"vaultlink/graph"
)

// toolLifetime is how long a tool that reports no end is thought to be running.
// It is a guess: well past the ten minutes that Claude Code gives a command.
const toolLifetime = time.Hour

// unconfirmed is the call of steps that no hook will ever confirm.
const unconfirmed = "unknown"

// A tool is a call that may change the vault.
type tool struct {
	id      string
	actor   actor
	turn    *turn
	started time.Time
	file    string // the only file that it may change; "" if it may change any
	moves   bool   // it is our own moveNote or renameHeading, and owns only its plan
	ended   bool
	pending bool // steps are stored that wait for its end

	// An edit writes once, and perhaps never, if the user refuses it. So the
	// latest change to its file is held until it ends, along with the command
	// that was running and gets the change if the edit does not.
	held     *graph.Change
	fallback *tool
}

// newTool gives nil for a call that cannot change the vault.
func (r *Recorder) newTool(e Event) *tool {
	t := &tool{id: e.ToolUseID, actor: e.actor(), started: time.Now()}
	switch {
	case e.Tool == "Bash", e.Tool == "PowerShell":
	case e.File != "":
		var err error
		if t.file, err = r.config.Vault.Rel(e.File); err != nil || t.file == "" {
			return nil
		}
	default:
		name, ours := strings.CutPrefix(e.Tool, claudeplugin.ToolPrefix)
		t.moves = ours && (name == "moveNote" || name == "renameHeading")
		if !strings.HasPrefix(e.Tool, "mcp__") || ours && !t.moves {
			return nil
		}
	}
	t.turn = r.turnOf(e)
	return t
}

func (r *Recorder) start(ctx context.Context, e Event) {
	t := r.newTool(e)
	// Once the hook has given up the tool is running, and may even have ended.
	if t == nil || ctx.Err() != nil {
		return
	}
	known, alone := r.config.Vault.Peek(), len(r.running) == 0
	if r.checkpoint(ctx, nil) != nil {
		return
	}
	if ctx.Err() != nil && alone && known != nil {
		// It gave up during a long sweep, which may have met the tool's first changes.
		early := slices.DeleteFunc(changesBetween(known, r.last), func(c graph.Change) bool { return t.file != "" && t.file != c.Path })
		r.record(&tool{id: unconfirmed, actor: t.actor, turn: t.turn}, early)
	}
	r.setRunning(append(r.running, t))
}

func (r *Recorder) end(ctx context.Context, e Event) {
	i := slices.IndexFunc(r.running, func(t *tool) bool { return t.id == e.ToolUseID && t.actor == e.actor() })
	if i < 0 {
		r.endUnseen(ctx, e)
		return
	}
	t := r.running[i]
	t.ended = true
	if err := r.checkpoint(ctx, t); err != nil {
		t.ended = false // so a later checkpoint gets its changes, as uncertain
		r.config.Log.Warn("cannot see what a tool changed", "error", err)
		return
	}
	if t.pending {
		r.write(t.turn, entry{Ended: t.id})
	}
	if e.Name == "PostToolUse" {
		t.fallback = t
	}
	r.drop(func(other *tool) bool { return other == t })
}

// endUnseen takes the end of a tool whose start was missed, as after a restart.
// What changed since the last checkpoint may be its work.
func (r *Recorder) endUnseen(ctx context.Context, e Event) {
	t := r.newTool(e)
	if t == nil {
		return
	}
	r.write(t.turn, entry{Ended: t.id}) // for what the last sidecar stored
	t.id = unconfirmed
	r.setRunning(append([]*tool{t}, r.running...))
	if r.checkpoint(ctx, nil) == nil && t.fallback == nil && e.Name == "PostToolUse" {
		t.fallback = t
	}
	r.drop(func(other *tool) bool { return other == t })
}

// abandon gives up on tools that will report no end. Their steps stay uncertain.
func (r *Recorder) abandon(ctx context.Context, match func(*tool) bool) {
	if slices.ContainsFunc(r.running, match) {
		_ = r.checkpoint(ctx, nil) // without it, the changes are only nobody's
		r.drop(match)
	}
}

func (r *Recorder) drop(match func(*tool) bool) {
	for _, t := range r.running {
		if !match(t) {
			continue
		}
		r.release(t)
		if u := r.untold[t.actor]; u != nil && t.pending && !t.ended {
			u.uncertain = true
		}
	}
	r.setRunning(slices.DeleteFunc(r.running, match))
}

func (r *Recorder) setRunning(tools []*tool) {
	r.running = tools
	r.typing.watch(len(tools) > 0)
}

// release records an edit's held change for the tool that it falls to, if any.
func (r *Recorder) release(edit *tool) {
	if edit.held != nil && edit.fallback != nil {
		r.record(edit.fallback, []graph.Change{*edit.held})
	}
	edit.held, edit.fallback = nil, nil
}
