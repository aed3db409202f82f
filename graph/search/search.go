// Package search finds notes by words, phrases and tags. It keeps no index:
// each query reads the text that the snapshot already holds.
package search

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"vaultlink/graph"
	"vaultlink/graph/parallel"
)

const (
	// DefaultLimit is the size of a page when a query gives none.
	DefaultLimit = 20
	// MaxLimit is the size of the largest page.
	MaxLimit = 100

	maxQuery = 300 // characters
)

// Query asks for the notes that hold every word and "quoted phrase" of Text,
// and have Tag or a tag nested in it. Either may be empty.
type Query struct {
	Text, Tag     string
	Limit, Offset int
}

// Page is some of the matching notes, best first, and the number of them all.
type Page struct {
	Total int   `json:"total"`
	Hits  []Hit `json:"hits"`
}

// Hit is a matching note, with the line that shows why.
type Hit struct {
	Path string `json:"path"`
	Line int    `json:"line"` // from 1
	Text string `json:"text"`
}

// Notes searches the public Markdown notes that Obsidian does not exclude.
func Notes(v *graph.View, q Query) (Page, error) {
	if utf8.RuneCountInString(q.Text+q.Tag) > maxQuery {
		return Page{}, fmt.Errorf("the search is over %d characters; give a few words", maxQuery)
	}
	if q.Limit < 0 || q.Offset < 0 {
		return Page{}, errors.New("limit or offset is negative; give 0 or more")
	}
	m := newMatcher(q)
	if len(m.terms) == 0 && m.tag.name == "" {
		return Page{}, errors.New("there is nothing to search for; give some words or a tag")
	}
	files := slices.AppendSeq(make([]*graph.File, 0, v.Whole().Notes()), v.Files())
	byScore := map[score][]*graph.File{}
	page := Page{Hits: []Hit{}}
	for i, s := range m.scoreAll(files) {
		if s != noMatch && !v.Excluded(files[i].Path) {
			byScore[s] = append(byScore[s], files[i])
			page.Total++
		}
	}
	ranked := make([]*graph.File, 0, page.Total)
	for _, s := range slices.Backward(slices.Sorted(maps.Keys(byScore))) {
		ranked = append(ranked, byScore[s]...)
	}
	ranked = ranked[min(q.Offset, len(ranked)):]
	for _, f := range ranked[:min(cmp.Or(q.Limit, DefaultLimit), MaxLimit, len(ranked))] {
		v.Quote(f)
		page.Hits = append(page.Hits, m.hit(f))
	}
	return page, nil
}

func (m *matcher) scoreAll(files []*graph.File) []score {
	const batch = 256
	scores := make([]score, len(files))
	parallel.For((len(files)+batch-1)/batch, func(n int) {
		for i := n * batch; i < min((n+1)*batch, len(files)); i++ {
			scores[i] = m.score(files[i])
		}
	})
	return scores
}
