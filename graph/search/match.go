package search

import (
	"path"
	"slices"
	"sort"
	"strings"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// score ranks a note. Each term adds the weight of the best place it is found
// in, and no number of lesser places outweighs a better one.
type score int

const (
	noMatch   score = 0
	inText    score = 1
	inHeading score = inText * (maxQuery + 2)
	inName    score = inHeading * (maxQuery + 2)
	wholeName score = inName * (maxQuery + 2)
)

type matcher struct {
	terms   []term
	whole   string // the query as a name
	tag     string
	tagTerm term
}

func newMatcher(q Query) *matcher {
	m := &matcher{
		terms: parseTerms(q.Text),
		whole: norm.NFC.String(strings.Trim(q.Text, `" `)),
		tag:   norm.NFC.String(strings.TrimSpace(strings.Trim(q.Tag, "#/ "))),
	}
	if m.tag != "" {
		m.tagTerm = newTerm(m.tag)
	}
	return m
}

func (m *matcher) score(f *graph.File) score {
	n := f.Note
	if n == nil || !graph.IsMarkdown(f.Path) || m.tag != "" && !m.hasTag(n) {
		return noMatch
	}
	name := path.Base(f.Path)
	names := []string{name[:len(name)-len(".md")]}
	total, aliasesRead := inText, false
	for _, t := range m.terms {
		at := t.indexVisible(n, 0)
		// Parsing properties is slow, and an alias can match only if its source does.
		if !aliasesRead && at >= 0 && at < int(n.Body.Start) && t.in(n.AliasSource()) {
			names, aliasesRead = append(names, n.Aliases()...), true
		}
		switch {
		case slices.ContainsFunc(names, t.in):
			total += inName
		case at < 0:
			return noMatch
		case t.indexInHeadings(n) >= 0:
			total += inHeading
		}
	}
	if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, m.whole) }) {
		total += wholeName
	}
	return total
}

func (t term) indexInHeadings(n *note.Note) int {
	for _, h := range n.Headings {
		if at := t.index(n.Text[:h.Title.End], int(h.Title.Start)); at >= 0 && !isHidden(n, at) {
			return at
		}
	}
	return -1
}

func isHidden(n *note.Note, at int) bool {
	i := sort.Search(len(n.Hidden), func(i int) bool { return int(n.Hidden[i].End) > at })
	return i < len(n.Hidden) && int(n.Hidden[i].Start) <= at
}

func (m *matcher) hasTag(n *note.Note) bool {
	return m.indexOfBodyTag(n) >= 0 ||
		m.tagTerm.in(n.Frontmatter.Of(n.Text)) && slices.ContainsFunc(n.PropertyTags(), m.covers)
}

func (m *matcher) indexOfBodyTag(n *note.Note) int {
	for _, tag := range n.BodyTags {
		if m.covers(tag.Of(n.Text)) {
			return int(tag.Start)
		}
	}
	return -1
}

// covers reports whether a tag is the one asked for, or is nested in it.
func (m *matcher) covers(tag string) bool {
	tag, size := norm.NFC.String(tag), len(m.tag)
	return len(tag) >= size && strings.EqualFold(tag[:size], m.tag) && (len(tag) == size || tag[size] == '/')
}
