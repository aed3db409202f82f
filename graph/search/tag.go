package search

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph/note"
)

// tag finds a tag and those nested in it. The zero value finds none.
type tag struct {
	name string // without the #
	term term
}

func newTag(text string) tag {
	name := norm.NFC.String(strings.TrimSpace(strings.Trim(text, "#/ ")))
	if name == "" {
		return tag{}
	}
	return tag{name, newTerm(name)}
}

// asTag gives the tag of a term such as #work, which properties hold without the #.
func (t term) asTag() tag {
	if words := t[0]; len(words) == 1 && strings.HasPrefix(words[0].text, "#") {
		return newTag(words[0].text)
	}
	return tag{}
}

func (t tag) in(n *note.Note) bool { return t.indexInBody(n) >= 0 || t.inProperties(n) }

// inProperties looks at the source first, since parsing properties is slow.
func (t tag) inProperties(n *note.Note) bool {
	return t.term.in(n.Frontmatter.Of(n.Text)) && slices.ContainsFunc(n.PropertyTags(), t.covers)
}

func (t tag) indexInBody(n *note.Note) int {
	for _, span := range n.BodyTags {
		if t.covers(span.Of(n.Text)) {
			return int(span.Start)
		}
	}
	return -1
}

// covers reports whether a tag is this one, or is nested in it.
func (t tag) covers(other string) bool {
	other, size := norm.NFC.String(other), len(t.name)
	return size > 0 && len(other) >= size && strings.EqualFold(other[:size], t.name) && (len(other) == size || other[size] == '/')
}
