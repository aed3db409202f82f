package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

const (
	maxLine = 160 // UTF-16 units of a hit's line
	leadIn  = 60  // bytes of a long line that are kept before the match
)

func (m *matcher) hit(f *graph.File) Hit {
	n := f.Note
	at := m.bestPlace(n)
	lines := note.NewMapper(n.Text)
	number := lines.Line(at)
	line := lines.LineSpan(number)
	at = min(max(at, int(line.Start)), int(line.End))
	before, after := n.Visible(note.SpanOf(int(line.Start), at)), n.Visible(note.SpanOf(at, int(line.End)))
	if len(before) > leadIn && note.Units(before+after) > maxLine {
		cut := len(before) - leadIn
		for cut < len(before) && !utf8.RuneStart(before[cut]) {
			cut++
		}
		before = "…" + before[cut:]
	}
	text := strings.TrimSpace(before + after)
	if note.Units(text) > maxLine {
		text = note.Clip(text, maxLine-1) + "…"
	}
	return Hit{f.Path, number + 1, strings.ToValidUTF8(text, "\ufffd")}
}

// bestPlace returns the offset of a term in a heading, else in the body, else
// in the properties; failing those, of the tag or the note's first words.
func (m *matcher) bestPlace(n *note.Note) int {
	for _, find := range []func(term) int{
		func(t term) int { return t.indexInHeadings(n) },
		func(t term) int { return t.indexVisible(n, int(n.Body.Start)) },
		func(t term) int { return t.indexVisible(n, 0) },
	} {
		for _, t := range m.terms {
			if at := find(t); at >= 0 {
				return at
			}
		}
	}
	if at := m.tag.indexInBody(n); at >= 0 && !isHidden(n, at) {
		return at
	}
	for i, r := range n.Body.Of(n.Text) {
		if at := int(n.Body.Start) + i; !unicode.IsSpace(r) && !isHidden(n, at) {
			return at
		}
	}
	return int(n.Body.Start)
}
