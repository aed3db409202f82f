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

type writtenLink struct {
	from string // the path of its note
	destination
}

func writtenIn(from string, n *note.Note, link note.Link) writtenLink {
	path, subpath := n.Target(link)
	return writtenLink{from, destination{path, subpath}}
}

// Captures gives the report's redirected links.
func (r Report) Captures() Captures {
	captures := Captures{}
	for _, b := range r.Breaks {
		if b.Kind == Redirected {
			for _, ref := range b.Links {
				captures[writtenIn(ref.From.Path, ref.From.Note, ref.Link)] = b.Target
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
		for i, link := range was.Note.Links {
			if meant, captured := c[writtenIn(from, was.Note, link)]; captured {
				kept[writtenIn(now.Path, now.Note, now.Note.Links[i])] = cmp.Or(moves[meant], meant)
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
		for _, link := range source.Note.Links {
			if meant, captured := captures[writtenIn(from, source.Note, link)]; captured {
				c.judgeCapture(graph.Ref{From: source, Link: link}, cmp.Or(c.movedTo[meant], meant))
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
