package note

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Find returns what a subpath names: a heading's section, a block or a
// footnote. An empty subpath names the body.
func (n *Note) Find(subpath string) (Span, bool) {
	parts := subpathParts(subpath)
	if len(parts) == 0 {
		return n.Body, true
	}
	if len(parts) == 1 {
		if span, ok := n.findID(parts[0]); ok {
			return span, true
		}
	}
	path := n.MatchHeadings(subpath)
	if path == nil {
		return Span{}, false
	}
	return n.Section(path[len(path)-1]), true
}

// MatchHeadings returns the index in Headings that each part of a subpath such
// as `#a#b` matches, or nil if any part matches none.
func (n *Note) MatchHeadings(subpath string) []int {
	parts := subpathParts(subpath)
	for i, part := range parts {
		parts[i] = HeadingKey(part)
	}
	var path []int
	var level int32
	for i := 0; i < len(n.Headings) && len(path) < len(parts); i++ {
		if h := n.Headings[i]; h.Level > level && HeadingKey(h.Title.Of(n.Text)) == parts[len(path)] {
			path, level = append(path, i), h.Level
		}
	}
	if len(path) < len(parts) {
		return nil
	}
	return path
}

// Section returns the span from Headings[i] to the next heading that is no deeper.
func (n *Note) Section(i int) Span {
	h := n.Headings[i]
	for _, next := range n.Headings[i+1:] {
		if next.Level <= h.Level {
			return Span{h.Start, next.Start}
		}
	}
	return Span{h.Start, n.Body.End}
}

// HeadingKey returns the form in which a heading and a link to it are compared.
func HeadingKey(title string) string {
	words := strings.FieldsFunc(norm.NFC.String(title), func(r rune) bool {
		return isSpace(r) || isPunctuation(r) && r != '-' && r != '_' && r != '\''
	})
	return strings.ToLower(strings.Join(words, " "))
}

func subpathParts(subpath string) []string {
	return strings.FieldsFunc(subpath, func(r rune) bool { return r == '#' })
}

func (n *Note) findID(part string) (Span, bool) {
	var blocks []Block
	switch {
	case strings.HasPrefix(part, "^"):
		blocks, part = n.Blocks, part[1:]
	case strings.HasPrefix(part, "[^") && strings.HasSuffix(part, "]"):
		blocks, part = n.Outline().footnotes, part[2:len(part)-1]
	}
	for _, b := range blocks {
		if strings.EqualFold(b.ID.Of(n.Text), part) {
			return b.Span, true
		}
	}
	return Span{}, false
}
