package note

import (
	"sort"
	"strings"
)

// Visible gives a span's text without its %% comments %% and drawing data.
func (n *Note) Visible(span Span) string {
	var text strings.Builder
	for _, hidden := range Overlapping(n.Hidden, span) {
		text.WriteString(n.Text[span.Start:max(span.Start, hidden.Start)])
		span.Start = min(hidden.End, span.End)
	}
	return text.String() + span.Of(n.Text)
}

// Overlapping gives those of some ordered spans that overlap another.
func Overlapping(spans []Span, with Span) []Span {
	first := sort.Search(len(spans), func(i int) bool { return spans[i].End > with.Start })
	end := sort.Search(len(spans), func(i int) bool { return spans[i].Start >= with.End })
	return spans[first:max(first, end)]
}
