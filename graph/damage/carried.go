package damage

import (
	"cmp"
	"maps"
	"slices"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// Carried are broken links that are followed through moves. A move may rewrite
// one and leave it broken, which a comparison would take for a new link. Each has
// the path that it was meant for if it leads to another file, else "".
type Carried map[writtenLink]string

// A writtenLink names a link in a way that outlasts edits elsewhere in its note.
type writtenLink struct {
	from string // the path of its note
	destination
	earlier int // links of the note with the same destination
}

// writtenLinks names each of a note's links, in their order.
func writtenLinks(from string, n *note.Note) []writtenLink {
	links, seen := make([]writtenLink, len(n.Links)), map[destination]int{}
	for i, link := range n.Links {
		var d destination
		d.path, d.subpath = n.Target(link)
		links[i] = writtenLink{from, d, seen[d]}
		seen[d]++
	}
	return links
}

// Carry gives the report's links that a move could hide: those that lead to
// another file, and those with a subpath.
func (r Report) Carry() Carried {
	breaks, sources := map[linkPlace]*Break{}, map[*graph.File]bool{}
	for i, b := range r.Breaks {
		for _, ref := range b.Links {
			breaks[linkPlace{ref.From, ref.Link.Start}], sources[ref.From] = &r.Breaks[i], true
		}
	}
	carried := Carried{}
	for source := range sources {
		for i, written := range writtenLinks(source.Path, source.Note) {
			switch b := breaks[linkPlace{source, source.Note.Links[i].Start}]; {
			case b != nil && b.Kind == Redirected:
				carried[written] = b.Target
			case b != nil && written.subpath != "":
				carried[written] = ""
			}
		}
	}
	return carried
}

// Follow takes the links through a move, a mend or an undo.
func (c Carried) Follow(moves map[string]string, before, after *graph.Snapshot) {
	followed := Carried{}
	for from := range c.sources() {
		was, now := before.File(from), after.File(cmp.Or(moves[from], from))
		if was == now || was == nil || was.Note == nil {
			continue
		}
		var rewritten []writtenLink
		// With another count of links, their order no longer says which is which.
		if now != nil && now.Note != nil && len(now.Note.Links) == len(was.Note.Links) {
			rewritten = writtenLinks(now.Path, now.Note)
		}
		for i, written := range writtenLinks(from, was.Note) {
			meant, carried := c[written]
			if delete(c, written); !carried || rewritten == nil {
				continue
			}
			led, leads := before.Resolve(from, written.path).File, after.Resolve(now.Path, rewritten[i].path).File
			mended := led != nil && leads != nil && leads.Path != cmp.Or(moves[led.Path], led.Path)
			if meant != "" && !mended {
				followed[rewritten[i]] = meant
			} else if written.subpath != "" && written.subpath == rewritten[i].subpath {
				followed[rewritten[i]] = "" // its file may be right now, and still lack the subpath
			}
		}
	}
	maps.Copy(c, followed)
	for link, meant := range c {
		if to, moved := moves[meant]; moved {
			c[link] = to
		}
	}
}

func (c Carried) sources() map[string]bool {
	sources := map[string]bool{}
	for link := range c {
		sources[link.from] = true
	}
	return sources
}

// judgeCarried counts the carried links that are still written so, and still broken.
func (c *comparison) judgeCarried(carried Carried) {
	for from := range carried.sources() {
		source := c.after.Whole().File(cmp.Or(c.movedTo[from], from))
		if source == nil || source.Note == nil {
			continue
		}
		for i, written := range writtenLinks(from, source.Note) {
			if meant, known := carried[written]; known {
				c.judgeAgain(graph.Ref{From: source, Link: source.Note.Links[i]}, written, cmp.Or(c.movedTo[meant], meant))
			}
		}
	}
}

func (c *comparison) judgeAgain(ref graph.Ref, written writtenLink, meant string) {
	after := c.after.Whole()
	was, now := cmp.Or(after.File(meant), c.before.Whole().File(meant)), after.Resolve(ref.From.Path, written.path).File
	var cause Cause
	switch {
	case was != nil && now == nil:
		cause = Cause{Kind: Redirected, Target: meant}
	case was != nil && was != now:
		cause = Cause{Kind: Redirected, Target: meant, New: now.Path}
	case now != nil && !c.has(now, written.subpath):
		cause = lostSubpath(now, written.subpath)
	default:
		return
	}
	c.judged[linkPlace{ref.From, ref.Link.Start}] = true
	if slices.ContainsFunc([]*graph.File{ref.From, was, now}, c.after.Private) {
		c.private++
	} else {
		c.broken[cause] = append(c.broken[cause], ref)
	}
}
