package sidecar

import (
	"fmt"
	"path/filepath"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/expand"
	"vaultlink/graph/search"
	"vaultlink/sidecar/tools"
)

func addSearch(s *Sidecar) {
	s.tools.Add(tools.Tool{
		Name: "searchNotes", ReadOnly: true, ForModel: true, Run: asking(s, s.search),
		Description: `Notes that hold all the words or a "quoted phrase", ignoring case. Names and aliases rank first, then headings, then text.`,
		Schema: `{"type":"object","properties":{
				"query":{"type":"string"},"tag":{"type":"string","description":"Only notes with this tag or one nested in it"},
				"limit":{"type":"integer"},"offset":{"type":"integer"}}}`,
	})
}

func (s *Sidecar) search(view *graph.View, in struct {
	Query, Tag    string
	Limit, Offset int
}) (tools.Result, error) {
	type hit struct {
		Path string `json:"path"`
		Name string `json:"name"`
		Line int    `json:"line"`
		Text string `json:"text"`
	}
	page, err := search.Notes(view, search.Query{Text: in.Query, Tag: in.Tag, Limit: in.Limit, Offset: in.Offset})
	if err != nil {
		return tools.Result{}, err
	}
	hits := []hit{}
	var text strings.Builder
	fmt.Fprintf(&text, "Notes found: %d", page.Total)
	for _, found := range page.Hits {
		path := s.vault.Abs(found.Path)
		hits = append(hits, hit{path, strings.TrimSuffix(filepath.Base(path), ".md"), found.Line, found.Text})
		fmt.Fprintf(&text, "\n%s:%d: %s", path, found.Line, found.Text)
	}
	if next := in.Offset + len(hits); next < page.Total {
		fmt.Fprintf(&text, "\n%d more from offset %d.", page.Total-next, next)
	}
	return tools.Result{Value: map[string]any{"total": page.Total, "notes": hits}, Text: expand.Defuse(text.String())}, nil
}
