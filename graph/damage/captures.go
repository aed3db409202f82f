package damage

import (
	"cmp"
	"slices"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// Captures are links that a change led to another file, each with the path that
// it was meant for. A link-keeping move holds them to the wrong file, and leaves
// a comparison no sign of that.
type Captures map[writtenLink]string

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

// Captures gives the report's redirected links.
func (r Report) Captures() Captures {
	meant, sources := map[linkPlace]string{}, map[*graph.File]bool{}
	for _, b := range r.Breaks {
		if b.Kind == Redirected {
			for _, ref := range b.Links {
				meant[linkPlace{ref.From, ref.Link.Start}], sources[ref.From] = b.Target, true
			}
		}
	}
	captures := Captures{}
	for source := range sources {
		for i, written := range writtenLinks(source.Path, source.Note) {
			if target, captured := meant[linkPlace{source, source.Note.Links[i].Start}]; captured {
				captures[written] = target
			}
		}
	}
	return captures
}

// After gives the captures as a link-keeping move has left them.
func (c Captures) After(moves map[string]string, before, after *graph.Snapshot) Captures {
	kept := Captures{}
	for from := range c.sources() {
		was, now := before.File(from), after.File(cmp.Or(moves[from], from))
		if was == nil || was.Note == nil || now == nil || now.Note == nil || len(now.Note.Links) != len(was.Note.Links) {
			continue // a move keeps a note's links and their order, so someone has edited it
		}
		rewritten := writtenLinks(now.Path, now.Note)
		for i, written := range writtenLinks(from, was.Note) {
			if meant, captured := c[written]; captured {
				kept[rewritten[i]] = cmp.Or(moves[meant], meant)
			}
		}
	}
	return kept
}

func (c Captures) sources() map[string]bool {
	sources := map[string]bool{}
	for link := range c {
		sources[link.from] = true
	}
	return sources
}

// judgeCaptures counts the captured links that are still written so, and still miss their file.
func (c *comparison) judgeCaptures(captures Captures) {
	for from := range captures.sources() {
		source := c.after.Whole().File(cmp.Or(c.movedTo[from], from))
		if source == nil || source.Note == nil {
			continue
		}
		for i, written := range writtenLinks(from, source.Note) {
			if meant, captured := captures[written]; captured {
				c.judgeCapture(graph.Ref{From: source, Link: source.Note.Links[i]}, cmp.Or(c.movedTo[meant], meant))
			}
		}
	}
}

func (c *comparison) judgeCapture(ref graph.Ref, meant string) {
	after := c.after.Whole()
	was, now := cmp.Or(after.File(meant), c.before.Whole().File(meant)), after.ResolveLink(ref.From, ref.Link).File
	if was == nil || was == now {
		return
	}
	c.judged[linkPlace{ref.From, ref.Link.Start}] = true
	if slices.ContainsFunc([]*graph.File{ref.From, was, now}, c.after.Private) {
		c.private++
		return
	}
	cause := Cause{Kind: Redirected, Target: meant}
	if now != nil {
		cause.New = now.Path
	}
	c.broken[cause] = append(c.broken[cause], ref)
}
