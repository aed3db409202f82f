package graph_test

import (
	"testing"

	"vaultlink/graph"
	"vaultlink/graph/graphtest"
)

func TestManyNamesakesResolveAsFewDoAndFollowAChange(t *testing.T) {
	before := graphtest.Snapshot(map[string]string{
		"a/x/index.md": "", "B/index.md": "", "c/index.md": "", "c/deep/Index.md": "", "long/index.md": "", "long/er/index.md": "",
	})
	after := before.With([]*graph.File{graph.NewFile("index.md", "", graph.Stamp{})}, nil)
	for _, c := range []struct {
		snapshot                *graph.Snapshot
		from, link, want, rival string
	}{
		{before, "n.md", "index", "B/index.md", "c/index.md"},
		{before, "a/n.md", "index", "a/x/index.md", ""},
		{before, "long/n.md", "index", "long/index.md", ""},
		{before, "long/n.md", "deep/index", "c/deep/Index.md", ""},
		{before, "c/deep/n.md", "../../b/index", "B/index.md", ""},
		{after, "a/n.md", "index", "index.md", ""},
		{before, "z/n.md", "index", "B/index.md", "c/index.md"},
	} {
		r := c.snapshot.Resolve(c.from, c.link)
		if r.File != c.snapshot.File(c.want) || r.Rival != c.snapshot.File(c.rival) || r.Ambiguous != (c.rival != "") {
			t.Errorf("%s in %s gave %+v", c.link, c.from, r)
		}
	}
}
