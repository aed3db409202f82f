package history

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"time"

	"vaultlink/graph"
	"vaultlink/graph/damage"
	"vaultlink/sidecar/vault"
)

// untold is what an actor has changed since its last report.
type untold struct {
	before   map[string]*graph.File // nil where there was no file
	carried  damage.Carried
	searched bool   // for breaks to carry, so that a run of moves searches once
	summary  string // of a report that was too slow for its hook
	// uncertain says that some of it followed a command that reported no end.
	uncertain bool
}

const mayBeTheUsers = "A command never reported its end, so some of these changes may be the user's own. Ask before you reverse one."

func (r *Recorder) untoldOf(a actor) *untold {
	if r.untold[a] == nil {
		r.untold[a] = &untold{before: map[string]*graph.File{}, carried: damage.Carried{}}
	}
	return r.untold[a]
}

func (u *untold) add(path string, before *graph.File) {
	u.searched = false
	if _, known := u.before[path]; !known {
		u.before[path] = before
	}
}

// follow takes the untold texts along with moves that mended the links to them.
func (r *Recorder) follow(moves map[string]string) {
	for _, u := range r.untold {
		for from, to := range moves {
			before, changed := u.before[from]
			if _, taken := u.before[to]; !changed || taken {
				continue
			}
			if delete(u.before, from); before != nil {
				before = before.At(r.last.Whole().File(to).DiskPath())
			}
			u.before[to] = before
		}
	}
}

// carry keeps the untold breaks in sight through a plan that has just run on before.
func (r *Recorder) carry(moves map[string]string, before *graph.Snapshot) {
	for _, u := range r.untold {
		if !u.searched {
			u.carried, u.searched = u.damage(before.Public()).Carry(), true
		}
		u.carried.Follow(moves, before, r.last.Whole())
	}
}

// addRetitled takes the one way in which a link-keeping move can break a link:
// by rewriting another link that stands in a heading.
func (u *untold) addRetitled(changes []graph.Change, moves map[string]string, now *graph.Snapshot) {
	for _, c := range changes {
		was, is := c.Before, now.File(cmp.Or(moves[c.Path], c.Path))
		if was != nil && is != nil && was.Note != nil && is.Note != nil && !damage.SameHeadings(was.Note, is.Note) {
			u.add(c.Path, was)
		}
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
	return damage.BetweenWith(now.Whole().With(put, remove).View(now.Private), now, u.carried)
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
	maps.Copy(main.carried, left.carried)
	main.summary, main.uncertain = cmp.Or(main.summary, left.summary), main.uncertain || left.uncertain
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
		clear(u.carried)
	}
	text := strings.TrimSpace(u.summary + "\n" + report.Text())
	if text != "" && u.uncertain {
		text += "\n" + mayBeTheUsers
	}
	return text
}
