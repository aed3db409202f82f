package history

import (
	"context"
	"path"
	"slices"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
	"vaultlink/sidecar/rewrite"
)

// Move carries out a move's plan and records it, so that it can be undone. The
// move of an agent's tool belongs to that agent's turn; any other is a turn of
// its own, with the label.
func (r *Recorder) Move(ctx context.Context, label string, plan []rewrite.Step) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.checkpoint(ctx, nil); err != nil {
		return err
	}
	owner := &turn{header: header{Source: ByMove, Label: label}}
	for _, t := range r.running {
		if t.moves {
			owner = t.turn
		}
	}
	return r.apply(ctx, owner, plan)
}

// Recover rolls back a move or undo that was cut short.
func (r *Recorder) Recover(ctx context.Context) (rewrite.Leftovers, error) {
	return r.disk().Recover(ctx)
}

func (r *Recorder) disk() rewrite.Vault {
	return rewrite.Vault{Root: r.config.Root, Linked: r.config.Settings().Vault(r.config.Root).LinkedFolders}
}

// apply carries out a plan, right after a checkpoint, and records it in the turn.
func (r *Recorder) apply(ctx context.Context, owner *turn, plan []rewrite.Step) error {
	if err := r.disk().Apply(ctx, plan); err != nil {
		return err
	}
	patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), endWait)
	defer cancel()
	changes, err := r.advance(patient, true)
	if err != nil {
		r.config.Log.Warn("cannot record a change that was made", "error", err)
		return nil
	}
	planned := plannedBy(plan)
	r.attribute(slices.DeleteFunc(slices.Clone(changes), planned), nil)
	changes = slices.DeleteFunc(changes, func(c graph.Change) bool { return !planned(c) })
	r.write(owner, entry{Steps: stepsOf(changes, r.last)})
	r.prune()
	return nil
}

// plannedBy gives the test for a change to one of the plan's files or folders.
func plannedBy(plan []rewrite.Step) func(graph.Change) bool {
	paths := map[string]bool{}
	for _, s := range plan {
		paths[norm.NFC.String(s.Path)], paths[norm.NFC.String(s.To)] = true, true
	}
	return func(c graph.Change) bool {
		for at := c.Path; at != "."; at = path.Dir(at) {
			if paths[at] {
				return true
			}
		}
		return false
	}
}
