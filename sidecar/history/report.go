package history

import (
	"cmp"
	"context"
	"strings"
	"time"

	"vaultlink/graph"
	"vaultlink/graph/damage"
	"vaultlink/sidecar/vault"
)

// untold is what an actor has changed since its last report.
type untold struct {
	before  map[string]*graph.File // nil where there was no file
	summary string                 // of a report that was too slow for its hook
}

func (r *Recorder) untoldOf(a actor) *untold {
	if r.untold[a] == nil {
		r.untold[a] = &untold{before: map[string]*graph.File{}}
	}
	return r.untold[a]
}

func (u *untold) add(path string, before *graph.File) {
	if _, known := u.before[path]; !known {
		u.before[path] = before
	}
}

// damage compares the vault with what it would be without these changes, so
// that nobody else's breaks are laid at the actor's door.
func (u *untold) damage(now *graph.View) damage.Report {
	var put []*graph.File
	var remove []string
	for path, before := range u.before {
		if before == nil {
			remove = append(remove, path)
		} else {
			put = append(put, before)
		}
	}
	return damage.Between(now.Whole().With(put, remove).View(now.Private), now)
}

// handOver leaves what a subagent was never told to its main agent.
func (r *Recorder) handOver(subagent actor) {
	left := r.untold[subagent]
	if left == nil {
		return
	}
	main := r.untoldOf(actor{session: subagent.session})
	for path, before := range left.before {
		main.add(path, before)
	}
	main.summary = cmp.Or(main.summary, left.summary)
	delete(r.untold, subagent)
}

// report gives an actor's report. If its hook has gone by then, the next one tells.
func (r *Recorder) report(ctx context.Context, a actor) string {
	u := r.untold[a]
	if u == nil || r.config.Vault.Paused() != nil {
		return ""
	}
	now, err := r.config.Vault.Disk(ctx, vault.Recent)
	if err != nil {
		return ""
	}
	began := time.Now()
	report := u.damage(now)
	switch {
	case ctx.Err() == nil:
		delete(r.untold, a)
	case time.Since(began) > r.slowReport:
		// Only a count is kept, since a note may be private by the time it is told.
		u.summary = strings.TrimSpace(u.summary + "\n" + report.Summary())
		clear(u.before)
	}
	return strings.TrimSpace(u.summary + "\n" + report.Text())
}
