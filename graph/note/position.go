package note

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const bom = "\ufeff"

// Span is a range of bytes in a note's text. End is exclusive.
type Span struct{ Start, End int32 }

// SpanOf returns the span from one byte offset to another.
func SpanOf(start, end int) Span { return Span{int32(start), int32(end)} }

// Of returns the part of text that the span covers.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// Len is the span's length in bytes.
func (s Span) Len() int { return int(s.End - s.Start) }

// Contains reports whether inner lies wholly within s.
func (s Span) Contains(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Position is a place in a note as editors count: from 0, in UTF-16 units.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range runs from Start up to, but not including, End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Mapper converts between byte offsets and positions. A line ends at LF, CRLF
// or a lone CR, and a byte order mark takes no column. Arguments outside the
// text are moved to the nearest place in it. A Mapper is not safe for
// concurrent use.
type Mapper struct {
	text   string
	starts []int32
	// The last answer, from which the next is counted, so that many
	// positions on one long line take linear time.
	lastOffset int
	last       Position
}

// NewMapper indexes the lines of text.
func NewMapper(text string) *Mapper {
	first := textStart(text)
	starts := append(make([]int32, 0, strings.Count(text, "\n")+1), int32(first))
	at := first
	for line := range strings.Lines(withPlainLineEnds(text[first:])) {
		if at += len(line); line[len(line)-1] == '\n' {
			starts = append(starts, int32(at))
		}
	}
	return &Mapper{text: text, starts: starts, lastOffset: first}
}

// Lines is the number of lines. Text that ends in a line break has an empty last line.
func (m *Mapper) Lines() int { return len(m.starts) }

// Line returns the line, from 0, that holds the offset.
func (m *Mapper) Line(offset int) int {
	return max(0, sort.Search(len(m.starts), func(i int) bool { return int(m.starts[i]) > offset })-1)
}

// LineSpan returns a line without its line break.
func (m *Mapper) LineSpan(line int) Span {
	if line >= len(m.starts) {
		return SpanOf(len(m.text), len(m.text))
	}
	line = max(line, 0)
	start, end := int(m.starts[line]), len(m.text)
	if line+1 < len(m.starts) {
		end = start + len(strings.TrimRight(m.text[start:m.starts[line+1]], "\r\n"))
	}
	return SpanOf(start, end)
}

// Position returns the position of a byte offset.
func (m *Mapper) Position(offset int) Position {
	line := m.Line(offset)
	span := m.LineSpan(line)
	offset = min(max(offset, int(span.Start)), int(span.End))
	switch {
	case line != m.last.Line:
		m.last = Position{line, Units(m.text[span.Start:offset])}
	case offset >= m.lastOffset:
		m.last.Character += Units(m.text[m.lastOffset:offset])
	default:
		m.last.Character -= Units(m.text[offset:m.lastOffset])
	}
	m.lastOffset = offset
	return m.last
}

// Offset returns the byte offset of a position.
func (m *Mapper) Offset(p Position) int {
	if p.Line < 0 {
		return int(m.starts[0])
	}
	span := m.LineSpan(p.Line)
	return int(span.Start) + len(Clip(span.Of(m.text), p.Character))
}

// Range returns the range of a span.
func (m *Mapper) Range(s Span) Range {
	return Range{m.Position(int(s.Start)), m.Position(int(s.End))}
}

// Span returns the span of a range, whichever of its ends comes first.
func (m *Mapper) Span(r Range) Span {
	start, end := m.Offset(r.Start), m.Offset(r.End)
	return SpanOf(min(start, end), max(start, end))
}

// Units is the length of s in UTF-16 units. An invalid byte counts as one.
func Units(s string) int {
	units := 0
	for _, r := range s {
		units += utf16.RuneLen(r)
	}
	return units
}

// Clip returns the longest prefix of s that fits in so many UTF-16 units. It
// never splits a character.
func Clip(s string, units int) string {
	for i, r := range s {
		if units -= utf16.RuneLen(r); units < 0 {
			return s[:i]
		}
	}
	return s
}

// textStart is the offset of the first byte after any byte order mark.
func textStart(text string) int { return len(text) - len(strings.TrimPrefix(text, bom)) }

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
