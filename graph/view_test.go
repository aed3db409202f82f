package graph_test

import (
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vaultlink/graph"
	"vaultlink/graph/graphtest"
)

func backlinks(v *graph.View, path string) (all []string) {
	for _, b := range v.Backlinks(path) {
		all = append(all, fmt.Sprint(b.From.Path, " ", b.Link.Of(b.From.Note.Text), " ", b.Count))
	}
	return all
}

func paths(files iter.Seq[*graph.File]) (all []string) {
	for f := range files {
		all = append(all, f.Path)
	}
	return all
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
}

func TestBacklinks(t *testing.T) {
	s := graphtest.Snapshot(map[string]string{
		"x/N.md":     "[[N]] [[#self]]",
		"y/N.md":     "[[#self]]",
		"y/near.md":  "[[N]]",
		"a.md":       "[[y/N]] [t](x/N.md) ![[n#h]]",
		"b.md":       "---\nup: \"[[x/N]]\"\n---",
		"c.canvas":   `{"nodes":[{"type":"file","file":"x/N.md"}]}`,
		"old/d.md":   "[[x/N]]",
		"e.txt":      "[[x/N]]",
		"old/end.md": "",
		"f.md":       "[[end]]",
	})
	equal(t, len(backlinks(s.Public(), "x/N.md")), 4)
	v := s.WithOptions(graph.Options{Excluded: func(path string) bool { return strings.HasPrefix(path, "old/") }}).Public()
	equal(t, backlinks(v, "x/N.md"), []string{"a.md [t](x/N.md) 2", "b.md [[x/N]] 1", "c.canvas x/N.md 1"})
	equal(t, backlinks(v, "y/N.md"), []string{"a.md [[y/N]] 1", "y/near.md [[N]] 1"})
	equal(t, backlinks(v, "old/end.md"), []string{"f.md [[end]] 1"})
}

func TestAViewNeverYieldsAPrivateFile(t *testing.T) {
	v := graphtest.View(map[string]string{"a/N.md": "[[secret]]", "b/N.md": "", "c.md": "[[N]]", "secret.md": "[[N]]"}, "secret.md", "b/N.md")
	equal(t, paths(v.Files()), []string{"a/N.md", "c.md"})
	equal(t, backlinks(v, "a/N.md"), []string{"c.md [[N]] 1"})
	equal(t, backlinks(v, "secret.md"), nil)
	if got := v.Resolve("c.md", "secret"); got != (graph.Resolution{Withheld: true}) {
		t.Errorf("a link to a private note gives %+v", got)
	}
	if got := v.Resolve("c.md", "N"); got != (graph.Resolution{File: v.Read("a/N.md")}) {
		t.Errorf("a tie with a private note gives %+v", got)
	}
	equal(t, pathOf(v.Read("secret.md")), "")
	v.Quote(v.Whole().File("c.md"))
	equal(t, v.Quoted(), []string{"a/N.md", "c.md", "secret.md"})
}
