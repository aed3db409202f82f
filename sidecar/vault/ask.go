package vault

import (
	"context"
	"fmt"
	"time"

	"vaultlink/graph"
)

// Freshness is how old the last sweep may be. With events, every answer holds
// every write that returned before its question.
type Freshness time.Duration

const (
	// Recent serves answers whose quoted notes are checked one by one.
	Recent = Freshness(2 * time.Second)
	// Now serves diagnostics, moves and history.
	Now = Freshness(0)
)

// Ask answers an agent's question, from a view with unsaved text laid over it.
// It runs answer again if a note that it quoted differs from the disk.
func (v *Vault) Ask(ctx context.Context, freshness Freshness, answer func(*graph.View) error) error {
	if err := v.Paused(); err != nil {
		return err
	}
	asked := time.Now()
	s, err := v.current(ctx, asked.Add(-time.Duration(freshness)))
	checked := map[string]bool{}
	for err == nil {
		view := v.view(s, true)
		result := answer(view)
		if err := v.Paused(); err != nil {
			return err
		}
		if s.watched || !s.swept.Before(asked) {
			return result
		}
		answered := s.snapshot
		if result != nil { // perhaps about a note made since the sweep
			s, err = v.current(ctx, asked)
		} else {
			s, err = v.recheck(ctx, view.Quoted(), checked)
		}
		if err == nil && s.snapshot == answered {
			return result
		}
	}
	return err
}

// Disk gives a view of the saved notes. It works while sharing is paused.
func (v *Vault) Disk(ctx context.Context, freshness Freshness) (*graph.View, error) {
	s, err := v.current(ctx, time.Now().Add(-time.Duration(freshness)))
	if err != nil {
		return nil, err
	}
	return v.view(s, false), nil
}

// Peek gives the saved notes as last seen, without waiting. It is nil before the
// first index.
func (v *Vault) Peek() *graph.View {
	s := v.state.Load()
	if s == nil || s.snapshot == nil {
		return nil
	}
	return v.view(s, false)
}

func (v *Vault) view(s *state, withUnsaved bool) *graph.View {
	rules, _ := v.rules(s)
	snapshot, hidden := v.unsaved.over(s.snapshot, withUnsaved)
	return snapshot.View(func(file *graph.File) bool { return hidden[file.Path] || rules.Private(file) })
}

// current brings the index up to date, by events or else by a sweep that began
// no earlier than since.
func (v *Vault) current(ctx context.Context, since time.Time) (*state, error) {
	return v.inTurn(ctx, func() { v.update(since) })
}

// recheck compares with the disk those of the paths that are not yet checked.
func (v *Vault) recheck(ctx context.Context, paths []string, checked map[string]bool) (*state, error) {
	return v.inTurn(ctx, func() {
		var fresh []string
		for _, path := range paths {
			if !checked[path] {
				checked[path] = true
				fresh = append(fresh, path)
			}
		}
		v.index.recheck(fresh)
		v.publish()
	})
}

func (v *Vault) inTurn(ctx context.Context, work func()) (*state, error) {
	select {
	case v.turn <- struct{}{}:
	case <-v.life.Done():
		return nil, errClosed
	case <-ctx.Done():
		return nil, fmt.Errorf("the vault is still being indexed; ask again in a moment: %w", ctx.Err())
	}
	defer func() { <-v.turn }()
	work()
	v.worked.raise()
	s := v.state.Load()
	if v.life.Err() != nil { // the walk may have been cut short
		return nil, errClosed
	}
	return s, s.fault
}

func (v *Vault) update(since time.Time) {
	v.index.update(*v.settings.Load(), v.config.Live, since)
	v.publish()
}

func (v *Vault) publish() {
	next := v.index.state
	last := v.state.Swap(&next)
	faultChanged := last == nil || (last.fault == nil) != (next.fault == nil)
	if faultChanged || last.snapshot != next.snapshot || last.layout != next.layout || last.watchNotice != next.watchNotice {
		v.changed.raise()
	}
	if last != nil && (faultChanged || last.layout != next.layout) {
		v.wake.raise() // to retry, or to watch other rule files
	}
}
