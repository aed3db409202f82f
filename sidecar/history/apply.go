package history

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
	"vaultlink/graph/damage"
	"vaultlink/sidecar/rewrite"
)

// Move carries out a move's plan and records it, so that it can be undone. The
// move of an agent's tool belongs to that agent's turn; any other is a turn of
// its own, with the label.
func (r *Recorder) Move(ctx context.Context, label string, byAgent bool, plan []rewrite.Step) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.checkpoint(ctx, nil); err != nil {
		return err
	}
	owner := &turn{header: header{Source: ByMove, Label: labelOf(label)}}
	var caller *tool
	if byAgent {
		caller = r.runningOn("", nil)
		for _, t := range r.running {
			if t.moves {
				caller, owner = t, t.turn
			}
		}
	}
	changes, moves, err := r.apply(ctx, owner, plan)
	if err != nil {
		return err
	}
	if caller != nil {
		r.untoldOf(caller.actor).addRetitled(changes, moves, r.last.Whole())
	}
	r.follow(moves)
	return nil
}

// Recover rolls back a move or undo that was cut short.
func (r *Recorder) Recover(ctx context.Context) (rewrite.Leftovers, error) {
	return r.disk(nil).Recover(ctx)
}

func (r *Recorder) disk(record func(id string)) rewrite.Vault {
	linked := r.config.Settings().Vault(r.config.Root).LinkedFolders
	return rewrite.Vault{Root: r.config.Root, Linked: linked, Record: record, Settle: r.store.settlePlan}
}

// apply carries out a plan, right after a checkpoint, and records it in the turn.
// It gives what the plan changed, and where files moved.
func (r *Recorder) apply(ctx context.Context, owner *turn, plan []rewrite.Step) (changes []graph.Change, moves map[string]string, err error) {
	defer r.prune()
	before := r.last.Whole()
	err = r.disk(func(id string) { changes, moves = r.recordPlan(ctx, owner, plan, id) }).Apply(ctx, plan)
	r.carry(moves, before)
	return changes, moves, err
}

func (r *Recorder) recordPlan(ctx context.Context, owner *turn, plan []rewrite.Step, id string) ([]graph.Change, map[string]string) {
	patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), endWait)
	defer cancel()
	changes, err := r.advance(patient, true)
	if err != nil {
		r.config.Log.Warn("cannot record a change that was made", "error", err)
		return nil, nil
	}
	planned := plannedBy(plan)
	r.attribute(slices.DeleteFunc(slices.Clone(changes), planned), nil)
	changes = slices.DeleteFunc(changes, func(c graph.Change) bool { return !planned(c) })
	moves := movedBy(plan, changes)
	r.write(owner, entry{Steps: stepsOf(changes, moves, r.last), Call: id, Ended: id})
	return changes, moves
}

// settlePlan says whether a plan that was cut short is recorded. If it is not,
// the turn that may have been begun for it is removed.
func (s *store) settlePlan(plan string) bool {
	ids := s.ids()
	for _, id := range slices.Backward(newest(ids)) {
		stored, err := s.read(id)
		if stored.ended[plan] {
			return true
		}
		last := id == ids[len(ids)-1]
		if last && err == nil && stored.Format <= formatVersion && stored.Source != ByAgent && !slices.ContainsFunc(stored.steps, isCertain) {
			s.remove(id, false)
		}
	}
	return false
}

func isCertain(s step) bool { return !s.uncertain }

// plannedBy gives the test for a change to one of the plan's files or folders.
func plannedBy(plan []rewrite.Step) func(graph.Change) bool {
	paths := map[string]bool{}
	for _, s := range plan {
		paths[norm.NFC.String(s.Path)], paths[norm.NFC.String(s.To)] = true, true
	}
	return func(c graph.Change) bool { return isUnderAny(c.Path, paths) }
}

// movedBy takes the plan's own word on the files that it renamed, and leaves only
// the rest to the guesses of damage.Moves.
func movedBy(plan []rewrite.Step, changes []graph.Change) map[string]string {
	unpaired, moves := map[string]graph.Change{}, map[string]string{}
	for _, c := range changes {
		unpaired[c.Path] = c
	}
	for _, s := range plan {
		from, to := unpaired[norm.NFC.String(s.Path)], unpaired[norm.NFC.String(s.To)]
		if from.Before != nil && from.After == nil && to.Before == nil && to.After != nil {
			moves[from.Path] = to.Path
			delete(unpaired, from.Path)
			delete(unpaired, to.Path)
		}
	}
	rest := slices.DeleteFunc(slices.Clone(changes), func(c graph.Change) bool { return unpaired[c.Path].Path == "" })
	maps.Copy(moves, damage.Moves(rest))
	return moves
}
