package expand

import (
	"cmp"
	"slices"

	"vaultlink/graph/note"
)

// These bound the work of counting the links that get no room. Past the first,
// two spellings of one target count as two links. Past the second, no link is
// looked at, and repeats count too.
const (
	maxResolved = 100
	maxVisited  = 1000
)

// spelling is a link as written. It collapses repeats with no need to resolve them.
type spelling struct {
	from, dest string
	embed      bool
}

// addLinks shows as many of the links as there is room for, and counts the rest.
func (b *builder) addLinks(title string, q queue) {
	if q.count == 0 {
		return
	}
	title += "\n"
	entries := b.admit(q, note.Units(title))
	if len(entries) == 0 {
		return
	}
	b.growEmbeds(entries)
	if q.embeds > 0 {
		slices.SortFunc(entries, func(x, y *entry) int { return cmp.Compare(x.link.Start, y.link.Start) })
	}
	b.body.WriteString(title)
	for _, e := range entries {
		b.body.WriteString(e.text)
		b.context.LinkedSummaries = append(b.context.LinkedSummaries, e.Linked)
		if e.Truncated && e.Kind == KindEmbed {
			b.context.Truncated.ExpandedText = true
			b.context.Truncated.TotalContext = b.context.Truncated.TotalContext || e.squeezed
		}
		if e.quotable {
			b.reached = append(b.reached, e.target)
		}
	}
}

// admit pays for entries until one does not fit. Embeds share half of the room
// for now, so that they cannot crowd out the links behind them.
func (b *builder) admit(q queue, titleCost int) []*entry {
	var entries []*entry
	share := max(b.options.Caps.Summary, b.room/2/max(q.embeds, 2))
	visited, full := 0, false
	for link := range q.links {
		if visited == maxVisited {
			break
		}
		visited++
		spelled := spelling{q.from, link.Dest.Of(q.note.Text), link.Embed}
		if b.spelled[spelled] || link.InComment && !q.shared {
			continue
		}
		b.spelled[spelled] = true
		if full && visited > maxResolved {
			b.context.Truncated.OmittedLinks++
			continue
		}
		e := b.follow(q, link)
		if e == nil {
			continue
		}
		b.seen[e.target] = true
		if !full {
			b.describe(e)
			b.render(e, min(share, b.room-titleCost-note.Units(e.head)))
			full = !b.pay(titleCost + e.cost())
		}
		if full {
			b.context.Truncated.OmittedLinks++
		} else {
			entries, titleCost = append(entries, e), 0
		}
	}
	b.context.Truncated.OmittedLinks += q.count - visited
	return entries
}

// growEmbeds shares the room that is left among the embeds that want more,
// the shortest first, so that what it does not need goes to the others.
func (b *builder) growEmbeds(entries []*entry) {
	squeezed := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !e.squeezed })
	slices.SortStableFunc(squeezed, func(x, y *entry) int { return cmp.Compare(x.content.units, y.content.units) })
	for i, e := range squeezed {
		grown := *e
		b.render(&grown, note.Units(e.text)-note.Units(e.head)+b.room/(len(squeezed)-i))
		if b.pay(grown.cost() - e.cost()) {
			*e = grown
		}
	}
}
