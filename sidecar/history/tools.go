package history

import (
	"context"
	"slices"
	"strings"
	"time"

	"vaultlink/graph"
	"vaultlink/sidecar/vault"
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
	moves   bool   // it is our own moveNote or renameHeading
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
	switch e.Tool {
	case "Bash", "PowerShell":
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		var err error
		if t.file, err = r.config.Vault.Rel(e.File); err != nil || t.file == "" {
			return nil
		}
	default:
		ours := strings.Contains(e.Tool, "vaultlink__")
		t.moves = ours && (strings.HasSuffix(e.Tool, "__moveNote") || strings.HasSuffix(e.Tool, "__renameHeading"))
		if !strings.HasPrefix(e.Tool, "mcp__") || ours && !t.moves {
			return nil
		}
	}
	t.turn = r.turnOf(e)
	return t
}

func (r *Recorder) start(ctx context.Context, e Event) {
	t := r.newTool(e)
	// Once the hook has given up the tool is running, and it is too late to look.
	if t == nil || ctx.Err() != nil || r.checkpoint(ctx, nil) != nil {
		return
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
		if match(t) {
			r.release(t)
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

// checkpoint gives what changed since the last one to the running tools.
func (r *Recorder) checkpoint(ctx context.Context, ending *tool) error {
	changes, err := r.advance(ctx, len(r.running) > 0)
	if err != nil {
		return err
	}
	r.attribute(changes, ending)
	r.drop(func(t *tool) bool { return t != ending && time.Since(t.started) > toolLifetime })
	return nil
}

// advance takes a new snapshot. If asked, it gives the changes since the last,
// but for what the user typed.
func (r *Recorder) advance(ctx context.Context, compare bool) ([]graph.Change, error) {
	compare = compare && r.last != nil
	if compare {
		// What typing saw of the disk must all be older than the snapshot.
		r.typing.mu.Lock()
		defer r.typing.mu.Unlock()
	}
	now, err := r.config.Vault.Disk(ctx, vault.Now)
	if err != nil {
		return nil, err
	}
	before := r.last
	r.last = now
	if !compare {
		return nil, nil
	}
	return r.typing.takeOut(slices.DeleteFunc(now.Whole().ChangesSince(before.Whole()), isTouch)), nil
}

// isTouch says whether a file only got a new stamp.
func isTouch(c graph.Change) bool {
	switch {
	case c.Before == nil || c.After == nil:
		return false
	case c.Before.Note != nil && c.After.Note != nil:
		return c.Before.Note.Text == c.After.Note.Text
	}
	return c.Before.Stamp.Size == c.After.Stamp.Size && c.Before.Stamp.ModTime == c.After.Stamp.ModTime
}

func (r *Recorder) attribute(changes []graph.Change, ending *tool) {
	command := r.runningOn("", ending)
	var commanded []graph.Change
	for _, c := range changes {
		edit := r.runningOn(c.Path, ending)
		if edit == nil {
			commanded = append(commanded, c)
			continue
		}
		if edit.held != nil && edit.held.After == nil { // a save by delete and rename
			c.Before, edit.held = edit.held.Before, nil
		}
		r.release(edit)
		edit.held, edit.fallback = &c, command
	}
	if command != nil {
		r.record(command, commanded)
	}
}

// runningOn picks among the tools that may change the file: the one that is
// ending, else the newest, since an older one may have been interrupted.
func (r *Recorder) runningOn(file string, ending *tool) *tool {
	if ending != nil && ending.file == file {
		return ending
	}
	for _, t := range slices.Backward(r.running) {
		if t.file == file {
			return t
		}
	}
	return nil
}

func (r *Recorder) record(t *tool, changes []graph.Change) {
	if len(changes) == 0 {
		return
	}
	for _, c := range changes {
		r.noteUntold(t.actor, c.Path, c.Before)
	}
	e := entry{Steps: stepsOf(changes, r.last)}
	if !t.ended {
		e.Call, t.pending = t.id, true
		if e.Call == "" {
			e.Call = unconfirmed
		}
	}
	r.write(t.turn, e)
}

func (r *Recorder) write(t *turn, e entry) {
	if err := r.store.add(t, e); err != nil {
		r.config.Log.Warn("cannot save the history; it is kept in memory", "error", err)
	}
}
