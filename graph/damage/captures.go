package damage

import (
	"cmp"
	"slices"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// Captures are links that a change led to another file, by the path of their note
// and how they are written, with the path that each was meant for. A link-keeping
// move holds them to the wrong file, and leaves a comparison no sign of that.
type Captures map[string]map[destination]string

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
			if captures[source.Path] == nil {
				captures[source.Path] = map[destination]string{}
			}
			path, subpath := source.Note.Target(source.Note.Links[i])
			captures[source.Path][destination{path, subpath}] = cmp.Or(moves[b.Target], b.Target)
		}
	}
	return captures
}

// judgeCaptures counts the captured links that are still written so, and still lead astray.
func (c *comparison) judgeCaptures(captures Captures) {
	before, after := c.before.Whole(), c.after.Whole()
	for from, meant := range captures {
		source := after.File(from)
		if source == nil || source.Note == nil {
			continue
		}
		for _, link := range source.Note.Links {
			path, subpath := source.Note.Target(link)
			target := meant[destination{path, subpath}]
			was, now := cmp.Or(after.File(target), before.File(target)), after.Resolve(from, path).File
			if was == nil || now == nil || now.Path == cmp.Or(c.movedTo[target], target) {
				continue
			}
			c.judged[linkPlace{source, link.Start}] = true
			if slices.ContainsFunc([]*graph.File{source, was, now}, c.after.Private) {
				c.private++
				continue
			}
			cause := Cause{Kind: Redirected, Target: target, New: now.Path}
			c.broken[cause] = append(c.broken[cause], graph.Ref{From: source, Link: link})
		}
	}
}
