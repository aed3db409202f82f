package expand

import (
	"iter"
	"slices"
	"sort"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// queue is some links of one note, in the order in which they get room. They
// come one at a time, so that those which get none cost nothing.
type queue struct {
	from  string
	note  *note.Note
	links iter.Seq[note.Link]
	// count is how many links there are, and embeds how many come first.
	count, embeds int
	// shared is set when the agent has the text itself, comments included.
	shared bool
	// via is the note to name as the links' source, beyond depth 1.
	via string
}

// linksIn gives the bounds, in n.Links, of the links that overlap a span.
func linksIn(n *note.Note, span note.Span) (first, end int) {
	first = sort.Search(len(n.Links), func(i int) bool { return n.Links[i].End > span.Start })
	end = sort.Search(len(n.Links), func(i int) bool { return n.Links[i].Start >= span.End })
	return first, max(first, end)
}

// embedsFirst queues links in their order, but the embeds ahead: what they
// show is part of the passage as its writer sees it.
func embedsFirst(from string, n *note.Note, links []note.Link) queue {
	near := links[:min(len(links), maxVisited)]
	embeds := slices.DeleteFunc(slices.Clone(near), func(l note.Link) bool { return !l.Embed })
	all := func(yield func(note.Link) bool) {
		for _, link := range embeds {
			if !yield(link) {
				return
			}
		}
		for _, link := range near {
			if !link.Embed && !yield(link) {
				return
			}
		}
	}
	return queue{from: from, note: n, links: all, count: len(links), embeds: len(embeds)}
}

// splitLinks queues the links inside a selection, and the rest by their distance from it.
func splitLinks(file *graph.File, selected note.Span) (inside, outside queue) {
	n := file.Note
	if n == nil {
		return queue{}, queue{}
	}
	first, end := linksIn(n, selected)
	nearest := func(yield func(note.Link) bool) {
		before, after := n.Links[:first], n.Links[end:]
		for len(before)+len(after) > 0 {
			var link note.Link
			last := len(before) - 1
			if last < 0 || len(after) > 0 && after[0].Start-selected.End < selected.Start-before[last].End {
				link, after = after[0], after[1:]
			} else {
				link, before = before[last], before[:last]
			}
			if !yield(link) {
				return
			}
		}
	}
	inside = embedsFirst(file.Path, n, n.Links[first:end])
	inside.shared = true
	return inside, queue{from: file.Path, note: n, links: nearest, count: len(n.Links) - (end - first)}
}
