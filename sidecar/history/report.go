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
	captures damage.Captures
	searched bool   // for captures, since the last change
	summary  string // of a report that was too slow for its hook
	// uncertain says that some of it followed a command that reported no end.
	uncertain bool
}

const mayBeTheUsers = "A command never reported its end, so some of these changes may be the user's own. Ask before you reverse one."

func (r *Recorder) untoldOf(a actor) *untold {
	if r.untold[a] == nil {
		r.untold[a] = &untold{before: map[string]*graph.File{}, captures: damage.Captures{}}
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

// keepCaptures notes what a move would hide. A run of moves searches only once.
func (u *untold) keepCaptures(moves map[string]string, before, after *graph.Snapshot) {
	if !u.searched {
		u.captures, u.searched = u.damage(before.Public()).Captures(), true
	}
	u.captures = u.captures.After(moves, before, after)
}

// addUndone takes an undo's changes. A note with untold changes that went back
// along with the links to it is left to follow: adding those would hide its breaks.
func (u *untold) addUndone(changes []graph.Change, moves map[string]string, now *graph.Snapshot) {
	edited, followed := map[string]bool{}, map[string]bool{}
	for _, c := range changes {
		edited[c.Path] = c.Before != nil && c.After != nil
	}
	for from, to := range moves {
		if _, changed := u.before[from]; !changed {
			continue
		}
		for ref := range now.LinksNamed(to) {
			if edited[ref.From.Path] {
				followed[from], followed[to], followed[ref.From.Path] = true, true, true
			}
		}
	}
	for _, c := range changes {
		if !followed[c.Path] {
			u.add(c.Path, c.Before)
		}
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
	return damage.BetweenWith(now.Whole().With(put, remove).View(now.Private), now, u.captures)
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
	maps.Copy(main.captures, left.captures)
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
		clear(u.captures)
	}
	text := strings.TrimSpace(u.summary + "\n" + report.Text())
	if text != "" && u.uncertain {
		text += "\n" + mayBeTheUsers
	}
	return text
}
