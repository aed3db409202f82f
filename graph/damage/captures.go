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

// CapturesAfter gives the report's redirected links as a move has left them.
func (r Report) CapturesAfter(moves map[string]string, now *graph.Snapshot) Captures {
	captures := Captures{}
	for _, b := range r.Breaks {
		if b.Kind != Redirected {
			continue
		}
		for _, ref := range b.Links {
			was, source := ref.From.Note.Links, now.File(cmp.Or(moves[ref.From.Path], ref.From.Path))
			i, found := slices.BinarySearchFunc(was, ref.Link.Start, func(l note.Link, start int32) int { return cmp.Compare(l.Start, start) })
			if !found || source == nil || source.Note == nil || len(source.Note.Links) != len(was) {
				continue // a move keeps a note's links and their order, so someone has edited it
			}
			path, subpath := source.Note.Target(source.Note.Links[i])
			captures[writtenLink{source.Path, destination{path, subpath}}] = cmp.Or(moves[b.Target], b.Target)
		}
	}
	return captures
}

// judgeCaptures counts the captured links that are still written so, and still miss their file.
func (c *comparison) judgeCaptures(captures Captures) {
	sources := map[string]bool{}
	for link := range captures {
		sources[link.from] = true
	}
	for from := range sources {
		source := c.after.Whole().File(cmp.Or(c.movedTo[from], from))
		if source == nil || source.Note == nil {
			continue
		}
		for _, link := range source.Note.Links {
			path, subpath := source.Note.Target(link)
			if meant, captured := captures[writtenLink{from, destination{path, subpath}}]; captured {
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
