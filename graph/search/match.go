package search

import (
	"path"
	"slices"
	"strings"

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
	terms    []term
	termTags []tag    // of each term, the tag that it spells, if any
	whole    []string // the spellings of the query as a name
	// withExtension is set when the query holds one. Else "md" would be in every name.
	withExtension bool
	tag           tag
}

func newMatcher(q Query) *matcher {
	m := &matcher{
		terms:         parseTerms(q.Text),
		whole:         spellings(strings.Trim(q.Text, `" `)),
		withExtension: strings.Contains(strings.ToLower(q.Text), ".md"),
		tag:           newTag(q.Tag),
	}
	for _, t := range m.terms {
		m.termTags = append(m.termTags, t.asTag())
	}
	return m
}

func (m *matcher) score(f *graph.File) score {
	n := f.Note
	if n == nil || !graph.IsMarkdown(f.Path) || m.tag.name != "" && !m.tag.in(n) {
		return noMatch
	}
	name := path.Base(f.Path)
	names := []string{name[:len(name)-len(".md")]}
	if m.withExtension {
		names = append(names, name)
	}
	total, aliasesRead := inText, false
	for i, t := range m.terms {
		at := t.indexVisible(n, 0)
		// Parsing properties is slow, and an alias can match only if its source does.
		// A match in the body rules out only its own spelling there.
		if !aliasesRead && at >= 0 && (at < int(n.Body.Start) || len(t) > 1) && t.in(n.AliasSource()) {
			names, aliasesRead = append(names, n.Aliases()...), true
		}
		switch {
		case slices.ContainsFunc(names, t.in):
			total += inName
		case at < 0:
			if !m.termTags[i].inProperties(n) {
				return noMatch
			}
		case t.indexInHeadings(n) >= 0:
			total += inHeading
		}
	}
	if slices.ContainsFunc(names, m.isWhole) {
		total += wholeName
	}
	return total
}

func (m *matcher) isWhole(name string) bool {
	return slices.ContainsFunc(m.whole, func(whole string) bool { return strings.EqualFold(name, whole) })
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
	return len(note.Overlapping(n.Hidden, note.SpanOf(at, at+1))) > 0
}
