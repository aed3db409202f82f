package history

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Changes lists the turns, newest first.
func (r *Recorder) Changes(ctx context.Context, in ListRequest) ([]Turn, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.settle(ctx, in.ForAgent); err != nil {
		return nil, err
	}
	turns, private := []Turn{}, r.privacy(in.ForAgent)
	for stored, threads := range r.store.newestFirst {
		t := Turn{ID: stored.id, Time: stored.Time, Source: stored.Source, Files: []Change{}, Damaged: stored.damaged}
		if !in.ForAgent { // a label may name a private note
			t.Label = stored.Label
		}
		for _, th := range threads {
			if private(th) {
				t.Private++
			} else {
				t.Files = append(t.Files, th.change())
			}
		}
		turns = append(turns, t)
	}
	return turns, nil
}

// Diff gives a file's text before and after a turn.
func (r *Recorder) Diff(_ context.Context, in DiffRequest) (Diff, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	stored, threads, err := r.load(in.Turn)
	if err != nil {
		return Diff{}, err
	}
	i := slices.IndexFunc(threads, func(t thread) bool { return t.path() == in.Path })
	if i < 0 {
		return Diff{}, errNotInTurn(stored.id, in.Path)
	}
	before, err := r.store.content(stored.id, threads[i].first())
	after, afterErr := r.store.content(stored.id, threads[i].last())
	if err != nil || afterErr != nil {
		return Diff{}, fmt.Errorf("cannot show %s: %w", in.Path, errDamagedText)
	}
	return Diff{before, after}, nil
}

func errNotInTurn(id int, path string) error {
	return fmt.Errorf("turn %d did not change %s; `vaultlink changes` lists its files", id, path)
}

// settle brings the store up to date, and within its bounds.
func (r *Recorder) settle(ctx context.Context, forAgent bool) error {
	if err := r.config.Vault.Paused(); err != nil && forAgent {
		return err
	}
	if len(r.running) > 0 {
		if err := r.checkpoint(ctx, nil); err != nil {
			return err
		}
	}
	for _, edit := range r.running {
		// A refused edit reports no end, and must not hide a finished command's work.
		if edit.fallback != nil && edit.fallback.ended {
			r.release(edit)
		}
	}
	r.prune()
	if err := r.store.flush(); err != nil {
		return fmt.Errorf("the latest changes are not in the history yet (%w); make room on that disk before the sidecar stops", err)
	}
	return nil
}

// load reads a turn, or for 0 the last.
func (r *Recorder) load(id int) (record, []thread, error) {
	if id == 0 {
		for stored := range r.store.newestFirst {
			return r.load(stored.id)
		}
		return record{}, nil, errors.New("no turn is recorded for this vault, so there is nothing to undo")
	}
	stored, err := r.store.read(id)
	switch {
	case err != nil:
		err = fmt.Errorf("the history has no turn %d; `vaultlink changes` lists the turns", id)
	case stored.Format > formatVersion:
		err = fmt.Errorf("turn %d was recorded by a newer vaultlink; upgrade vaultlink", id)
	case stored.damaged && len(stored.steps) == 0:
		err = fmt.Errorf("the record of turn %d is damaged; `vaultlink changes` lists the other turns", id)
	}
	return stored, threadsOf(stored.steps), err
}

// privacy gives the test for a file that must not be named: it was private at
// some point of the turn, or one of its paths is private now.
func (r *Recorder) privacy(forAgent bool) func(thread) bool {
	known := map[string]bool{}
	return func(t thread) bool {
		return forAgent && slices.ContainsFunc(t.versions(), func(v *version) bool {
			if _, asked := known[v.Path]; !asked {
				known[v.Path] = r.config.Vault.Private(v.Path)
			}
			return v.Private || known[v.Path]
		})
	}
}
