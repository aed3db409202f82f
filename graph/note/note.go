// Package note parses one Markdown note or canvas as Obsidian does. It knows
// nothing of other files, and it never fails: any text is a note.
package note

import (
	"cmp"
	"slices"
	"strings"
)

// Note is a parsed file. It is immutable, and all its parts are spans of Text.
type Note struct {
	// Text is the file's exact bytes.
	Text string
	// Frontmatter is the YAML between the two `---` lines. It is the zero Span
	// when the note has none.
	Frontmatter Span
	// Body is all that follows the frontmatter or the byte order mark. A canvas has none.
	Body Span
	// Links, Headings and Blocks are in the order of the text.
	Links    []Link
	Headings []Heading
	Blocks   []Block
	// BodyTags are the tags outside the frontmatter, without the #.
	BodyTags []Span
	// Hidden is what a reader never sees: %% comments, and the data of an
	// Excalidraw drawing. The spans are in order and do not overlap.
	Hidden []Span
	// HasOpenFence says whether Outline would list any OpenFences.
	HasOpenFence bool

	cardSubpaths map[int32]Span // of a canvas, by the start of the link
}

// Heading is a heading outside any list, quote or comment.
type Heading struct {
	Span
	Title Span // as written, markup included
	Level int32
}

// Block is a part of a note that `#^id` can name. The span of a list item
// includes its children.
type Block struct {
	Span
	ID Span // without the ^
}

// Outline says which parts of a note's body are what. Each list is in the
// order of the text.
type Outline struct {
	// Paragraphs are the prose at any depth, without the first line's list or
	// quote marker. Those in a block comment are left out.
	Paragraphs []Span
	// Code, Math, HTML and Comments hold both blocks and inline spans, delimiters included.
	Code, Math, HTML, Comments []Span
	// TableRows includes each table's header, but not the row of dashes.
	TableRows []Span
	// OpenFences are the opening lines of code fences that are never closed.
	OpenFences []Span

	footnotes []Block
}

// Parse parses a Markdown note.
func Parse(text string) *Note {
	n := &Note{Text: text}
	n.Frontmatter, n.Body = splitFrontmatter(text)
	s := scan(text, n.Body, false)
	defer s.release()
	inProperties, _ := n.propertyLinks()
	n.Links = slices.Concat(inProperties, s.links)
	n.Headings = slices.Concat(s.headings)
	n.Blocks = slices.Concat(s.blocks)
	n.BodyTags = slices.Concat(s.tags)
	n.Hidden = n.withDrawing(slices.Concat(s.comments))
	n.HasOpenFence = s.fenceLeftOpen
	return n
}

// withDrawing adds an Excalidraw note's data to its comments. The data is the
// last section, and only some versions of the plugin put it in a comment.
func (n *Note) withDrawing(comments []Span) []Span {
	if !strings.Contains(n.Frontmatter.Of(n.Text), "excalidraw-plugin") {
		return comments
	}
	for _, h := range n.Headings {
		if h.Title.Of(n.Text) == "Drawing" {
			before := slices.DeleteFunc(comments, func(c Span) bool { return c.End > h.Start })
			return append(before, Span{h.Start, n.Body.End})
		}
	}
	return comments
}

// Outline parses the body again, since few notes are ever asked for theirs.
func (n *Note) Outline() Outline {
	s := scan(n.Text, n.Body, true)
	defer s.release()
	o := s.outline
	o.Comments = slices.Clone(s.comments)
	for _, spans := range [][]Span{o.Paragraphs, o.Code, o.Math, o.HTML} {
		slices.SortFunc(spans, byStart)
	}
	return o
}

func byStart(a, b Span) int { return cmp.Compare(a.Start, b.Start) }

func splitFrontmatter(text string) (frontmatter, body Span) {
	start := textStart(text)
	if end, first := lineAt(text, start); isRule(text[start:end]) {
		for at := first; at < len(text); {
			end, next := lineAt(text, at)
			if isRule(text[at:end]) {
				return SpanOf(first, at), SpanOf(next, len(text))
			}
			at = next
		}
	}
	return Span{}, SpanOf(start, len(text))
}

func isRule(line string) bool { return strings.TrimRight(line, " \t") == "---" }

// lineAt returns where the line that holds the offset ends, and where the next starts.
func lineAt(text string, offset int) (end, next int) {
	for end = offset; end < len(text); end++ {
		if c := text[end]; c == '\n' || c == '\r' {
			if strings.HasPrefix(text[end:], "\r\n") {
				return end, end + 2
			}
			return end, end + 1
		}
	}
	return end, end
}

// trimmed returns the span of text[start:end] without white space at either end.
func trimmed(text string, start, end int) Span {
	if start < end && isVisibleASCII(text[start]) && isVisibleASCII(text[end-1]) {
		return SpanOf(start, end)
	}
	left := strings.TrimLeftFunc(text[start:end], isSpace)
	start = end - len(left)
	return SpanOf(start, start+len(strings.TrimRightFunc(left, isSpace)))
}

func isVisibleASCII(c byte) bool { return ' ' < c && c <= '~' }
