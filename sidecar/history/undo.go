package history

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"vaultlink/graph"
)

// Undo takes back a turn, or some of its files, and records that as a turn.
func (r *Recorder) Undo(ctx context.Context, in UndoRequest) (Outcome, error) {
	if !in.DryRun {
		// The editor's answer comes after its word of the save, which needs the recorder.
		for _, path := range r.unsavedIn(in) {
			_, _ = r.config.Save(ctx, path) // a note that stays unsaved is left and named
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.settle(ctx, in.ForAgent); err != nil {
		return Outcome{}, err
	}
	stored, threads, err := r.load(in.Turn)
	if err != nil {
		return Outcome{}, err
	}
	private := r.privacy(in.ForAgent)
	chosen, err := r.choose(stored.id, threads, in.Paths, private)
	if err == nil {
		err = r.checkpoint(ctx, nil)
	}
	if err != nil {
		return Outcome{}, err
	}
	reversals := r.reversals(stored.id, threads, chosen, in)
	out := outcomeOf(stored, reversals, private)
	plan := planOf(reversals, r.last.Whole(), r.config.Vault.Abs)
	if in.DryRun || len(plan) == 0 {
		return out, nil
	}
	undo := &turn{header: header{Source: ByUndo, Label: fmt.Sprintf("undo of turn %d", stored.id)}}
	changes, moves, err := r.apply(ctx, undo, plan)
	if err != nil && out.Private > 0 {
		err = errors.New("the undo failed, and its cause may name a private note; have the user run it")
	}
	if command := r.runningOn("", nil); in.ForAgent && command != nil {
		for _, c := range changes {
			r.untoldOf(command.actor).add(c.Path, c.Before)
		}
	}
	r.follow(moves)
	out.Recorded = undo.id
	return out, err
}

// unsavedIn lists the notes of an undo that have unsaved text in the editor.
func (r *Recorder) unsavedIn(in UndoRequest) (paths []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, threads, _ := r.load(in.Turn) // the undo itself reports a failure
	for _, t := range threads {
		if _, unsaved := r.config.Vault.Unsaved(t.path()); unsaved {
			paths = append(paths, t.path())
		}
	}
	return paths
}

// choose gives the threads that the paths name, or all if there are none.
func (r *Recorder) choose(id int, threads []thread, paths []string, private func(thread) bool) ([]thread, error) {
	if len(paths) == 0 {
		return threads, nil
	}
	named := make([]bool, len(threads))
	for _, given := range paths {
		path, err := r.config.Vault.Rel(given)
		if err != nil {
			return nil, err
		}
		found := false
		for i, t := range threads {
			if t.wasAt(path) && !private(t) {
				named[i], found = true, true
			}
		}
		if !found {
			return nil, errNotInTurn(id, path)
		}
	}
	var chosen []thread
	for i, t := range threads {
		if named[i] {
			chosen = append(chosen, t)
		}
	}
	return chosen, nil
}

func (r *Recorder) reversals(id int, all, chosen []thread, in UndoRequest) []*reversal {
	view, taken := r.last, map[string]bool{}
	for _, t := range all {
		if t.last() != nil {
			taken[t.last().Path] = true
		}
	}
	var reversals []*reversal
	for _, t := range chosen {
		v := &reversal{thread: t, content: func(v *version) (string, error) { return r.store.content(id, v) }}
		if t.last() != nil || !taken[t.path()] { // else another file of the turn took its place
			v.now = stateOf(view.Whole().File(t.path()))
		}
		if first := t.first(); v.now == nil && first != nil && !taken[first.Path] && isAt(first, view.Whole().File(first.Path)) {
			continue // it is back already
		}
		unsaved, isUnsaved := r.config.Vault.Unsaved(t.path())
		if isUnsaved = isUnsaved && (v.now == nil || unsaved != v.now.text); isUnsaved && in.DryRun && v.now != nil {
			v.now.text, isUnsaved = unsaved, false // the real undo has it saved first
		}
		v.work(len(in.Paths) > 0)
		switch {
		case !v.acts():
		case isUnsaved:
			v.leave("it has unsaved text in Obsidian; save it and undo again")
		case v.rewrites() && view.Whole().File(v.now.path).Stamp.ReadOnly():
			v.leave("it is read-only; make it writable and undo again")
		case in.ForAgent && v.now != nil && v.then != nil && view.Private(v.now.file()) && !view.Private(v.then.file()):
			v.leave("only the user may make a private note public")
		}
		reversals = append(reversals, v)
	}
	leaveHardLinked(reversals, view.Whole())
	leaveBlocked(reversals, view.Whole())
	return reversals
}

func isAt(v *version, f *graph.File) bool {
	return f != nil && (v.Text == nil || f.Note != nil && checksum(f.Note.Text) == v.Text.Sum)
}

// leaveBlocked leaves each file whose old path is taken, and stays so.
func leaveBlocked(reversals []*reversal, now *graph.Snapshot) {
	for again := true; again; {
		again = false
		taken := map[string]bool{} // where that differs from now
		isTaken := func(path string) bool {
			is, known := taken[path]
			return is || !known && now.File(path) != nil
		}
		for _, v := range reversals {
			if v.relocates() && v.now != nil {
				taken[v.now.path] = false
			}
		}
		for _, v := range reversals {
			if !v.relocates() || v.then == nil {
				continue
			}
			needed := append(foldersOf(v.then.path), v.then.path)
			if i := slices.IndexFunc(needed, isTaken); i >= 0 {
				v.leave("another file is now at " + needed[i])
				again = true
			} else {
				taken[v.then.path] = true
			}
		}
	}
}

// leaveHardLinked leaves each note whose earlier text would also land under a name that is not to get it.
func leaveHardLinked(reversals []*reversal, now *graph.Snapshot) {
	texts, removed := map[string]string{}, map[string]bool{}
	for _, v := range reversals {
		if v.rewrites() {
			texts[v.now.path] = v.then.text
		} else if v.now != nil && v.then == nil {
			removed[v.now.path] = true
		}
	}
	atOdds := now.TwinsAtOdds(texts, removed)
	for _, v := range reversals {
		if v.rewrites() && atOdds[v.now.path] != "" {
			v.leave("it is a hard link to a note that would change with it; replace it with a copy and undo again")
		}
	}
}

func outcomeOf(stored record, reversals []*reversal, private func(thread) bool) Outcome {
	out := Outcome{Turn: stored.id, Undone: []Result{}, Left: []Result{}, Damaged: stored.damaged}
	for _, v := range reversals {
		hidden := private(v.thread)
		if v.acts() && hidden {
			out.Private++
		} else if v.acts() {
			out.Undone = append(out.Undone, Result{v.thread.path(), v.describe()})
		}
		if v.reason != "" && hidden {
			out.PrivateLeft++
		} else if v.reason != "" {
			out.Left = append(out.Left, Result{v.thread.path(), v.reason})
		}
	}
	return out
}
