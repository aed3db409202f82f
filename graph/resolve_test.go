package graph_test

import (
	"strings"
	"testing"

	"vaultlink/graph"
	"vaultlink/graph/graphtest"
)

func vaultOf(paths string) *graph.Snapshot {
	files := map[string]string{}
	for path := range strings.FieldsSeq(paths) {
		files[path] = "---\naliases: [alias]\n---\n"
	}
	return graphtest.Snapshot(files)
}

func pathOf(f *graph.File) string {
	if f == nil {
		return ""
	}
	return f.Path
}

func TestResolve(t *testing.T) {
	for _, c := range []struct{ rule, files, from, link, want string }{
		{"empty path", "a/s.md", "a/s.md", "", "a/s.md"},
		{"bare name", "x/y/N.md", "s.md", "N", "x/y/N.md"},
		{"any case", "X/Ünï.md", "s.md", "x/üNÏ.MD", "X/Ünï.md"},
		{"decomposed on disk", "e\u0301.md", "s.md", "é", "é.md"},
		{"dot in a name", "v1.2.md", "s.md", "v1.2", "v1.2.md"},
		{"as written first", "a.png a.png.md", "s.md", "a.png", "a.png"},
		{"doubled extension", "a.md.md", "s.md", "a.md", "a.md.md"},
		{"other types need their extension", "a.png a.base a.canvas a", "s.md", "a", ""},
		{"base", "x/a.base", "s.md", "a.base", "x/a.base"},
		{"drawing", "x/a.excalidraw.md", "s.md", "a.excalidraw", "x/a.excalidraw.md"},
		{"alias", "N.md", "s.md", "alias", ""},
		{"relative", "N.md a/N.md", "a/s.md", "./N", "a/N.md"},
		{"parent", "N.md a/N.md a/b/N.md", "a/b/s.md", "../N", "a/N.md"},
		{"past the root", "N.md a/N.md", "a/s.md", "../../../N", "N.md"},
		{"dots in the middle", "N.md", "s.md", "a/../N", ""},
		{"relative miss carries on", "x/a/N.md", "a/s.md", "./N", "x/a/N.md"},
		{"root beats sibling", "N.md a/N.md", "a/s.md", "N", "N.md"},
		{"leading slash", "N.md a/N.md", "a/s.md", "/N", "N.md"},
		{"leading slash is exact", "a/N.md", "a/s.md", "/N", ""},
		{"suffix", "a/b/N.md c/N.md", "s.md", "b/N", "a/b/N.md"},
		{"suffix of a segment", "ab/N.md", "s.md", "b/N", "ab/N.md"},
		{"wrong folder", "a/N.md", "s.md", "b/N", ""},
		{"own folder and below", "a/N.md own/deep/N.md", "own/s.md", "N", "own/deep/N.md"},
		{"folder as a prefix", "a/N.md own2/N.md", "own/s.md", "N", "own2/N.md"},
		{"no preference for ancestors", "above/N.md z/N.md", "above/own/s.md", "N", "z/N.md"},
		{"shortest in characters", "longer/N.md x/y/N.md", "s.md", "N", "x/y/N.md"},
		{"shortest in UTF-16 units", "abc/N.md 中文/N.md", "s.md", "N", "中文/N.md"},
		{"web address", "x.md", "s.md", "https://x", ""},
		{"names with one hash", "costarring.md", "s.md", "liquid", ""},
	} {
		if got := vaultOf(c.files).Resolve(c.from, c.link); pathOf(got.File) != c.want || got.Ambiguous {
			t.Errorf("%s: got %q (ambiguous: %v), want %q", c.rule, pathOf(got.File), got.Ambiguous, c.want)
		}
	}
}

func TestNoBreakSpacesInNames(t *testing.T) {
	const path = "a\u00a0b/1.00\u202fPM.png"
	s := graphtest.Snapshot(map[string]string{path: "", "n.md": "![[" + path + "]] ![[1.00 PM.png]] ![[1.00PM.png]]"})
	equal(t, backlinks(s.Public(), path), []string{"n.md ![[" + path + "]] 2"})
}

func TestATieIsStableAndReported(t *testing.T) {
	got := vaultOf("c/N.md b/N.md a/N.md").Resolve("s.md", "N")
	if !got.Ambiguous || pathOf(got.File) != "a/N.md" || pathOf(got.Rival) != "b/N.md" {
		t.Errorf("got %+v", got)
	}
}

func TestLinksIntoAnUnfollowedFolder(t *testing.T) {
	s := vaultOf("Shared/here.md").WithOptions(graph.Options{Unfollowed: []string{"a/Shared"}})
	for link, want := range map[string]bool{
		"a/shared/N": true, "Shared/x/N": true, "/a/Shared/N": true, "./Shared/N": true,
		"Shared/here": false, "Shared2/N": false, "N": false,
	} {
		if got := s.Resolve("a/s.md", link).Unfollowed; got != want {
			t.Errorf("%s: got %v", link, got)
		}
	}
}

func TestLinksThatMayLeadIntoAnUnfollowedFolder(t *testing.T) {
	plain := vaultOf("here.md")
	s := plain.WithOptions(graph.Options{Unfollowed: []string{"Shared"}})
	for link, want := range map[string]bool{"N": true, "x/N": true, "here": false, "Shared/N": false, "/N": false, "../N": false} {
		if got := s.Resolve("a/s.md", link).MaybeUnfollowed; got != want || plain.Resolve("a/s.md", link).MaybeUnfollowed {
			t.Errorf("%s: got %v", link, got)
		}
	}
}
