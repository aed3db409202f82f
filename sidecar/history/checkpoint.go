package history

import (
	"context"
	"slices"
	"time"

	"vaultlink/graph"
	"vaultlink/graph/damage"
	"vaultlink/sidecar/vault"
)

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
	return r.typing.takeOut(changesBetween(before, now)), nil
}

func changesBetween(before, after *graph.View) []graph.Change {
	return slices.DeleteFunc(after.Whole().ChangesSince(before.Whole()), isTouch)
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
	may := func(t *tool) bool { return t != nil && !t.moves && t.file == file }
	if may(ending) {
		return ending
	}
	for _, t := range slices.Backward(r.running) {
		if may(t) {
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
		r.untoldOf(t.actor).add(c.Path, c.Before)
	}
	e := entry{Steps: stepsOf(changes, damage.Moves(changes), r.last)}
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
