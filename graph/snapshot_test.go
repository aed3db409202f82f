package graph_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"vaultlink/graph"
	"vaultlink/graph/graphtest"
)

func newFile(path, text string) *graph.File { return graph.NewFile(path, text, graph.Stamp{}) }

func TestFiles(t *testing.T) {
	s := graph.Build([]*graph.File{
		newFile("a/e\u0301.md", "old"), newFile("a/e\u0301.md", "new"), newFile("a2/b.canvas", ""), newFile("a/b/c.png", "[[x]]"),
		graph.NewUnread("a.md", graph.Stamp{}, "too large"),
	}, graph.Options{})
	equal(t, paths(s.Files()), []string{"a.md", "a/b/c.png", "a/é.md", "a2/b.canvas"})
	equal(t, paths(s.Under("a")), []string{"a/b/c.png", "a/é.md"})
	equal(t, s.Notes(), 2)
	equal(t, s.File("a/é.md").Note.Text, "new")
	equal(t, s.File("a/é.md").DiskPath(), "a/e\u0301.md")
	equal(t, s.Resolve("x.md", "a").File.Unread, "too large")
}

func named(s *graph.Snapshot, path string) (all []string) {
	for ref := range s.LinksNamed(path) {
		all = append(all, ref.From.Path+" "+ref.Link.Of(ref.From.Note.Text))
	}
	return all
}

func TestLinksNamed(t *testing.T) {
	s := graphtest.Snapshot(map[string]string{"a.md": "[[x/Liquid]] [[costarring]] [t](liquid.md) [[liquid.png]]", "liquid.md": "[[#h]]"})
	equal(t, named(s, "new/liquid.md"), []string{"a.md [[x/Liquid]]", "a.md [t](liquid.md)", "liquid.md [[#h]]"})
}

// randomVault makes files from few names, so that they shadow each other and
// the hub has enough backlinks for its answer to be kept.
type randomVault struct{ *rand.Rand }

func (r randomVault) pick(choices ...string) string { return choices[r.IntN(len(choices))] }

func (r randomVault) path() string {
	return r.pick("", "a/", "b/", "a/b/") + r.pick("hub", "Hub", "n", fmt.Sprint(r.IntN(60)), fmt.Sprint(r.IntN(60))) + ".md"
}

func (r randomVault) files(count int) (files []*graph.File) {
	for range count {
		text := r.pick("[[hub]]", "[[hub]]", "[[b/hub]]", "")
		for range r.IntN(3) {
			text += " [[" + r.pick("", "./", "../") + r.path() + "]]"
		}
		files = append(files, newFile(r.path(), text))
	}
	return files
}

// scanBacklinks finds backlinks with no index.
func scanBacklinks(s *graph.Snapshot) map[string][]graph.Backlink {
	all := map[string][]graph.Backlink{}
	for from := range s.Files() {
		for _, link := range from.Note.Links {
			if to := s.ResolveLink(from, link).File; to != nil && to != from {
				if list := all[to.Path]; len(list) > 0 && list[len(list)-1].From == from {
					list[len(list)-1].Count++
				} else {
					all[to.Path] = append(list, graph.Backlink{From: from, Link: link, Count: 1})
				}
			}
		}
	}
	return all
}

func TestWithEqualsAFreshBuild(t *testing.T) {
	type version struct {
		*graph.Snapshot
		files map[string]*graph.File
	}
	r := randomVault{rand.New(rand.NewPCG(1, 2))}
	versions := []version{{graph.Build(nil, graph.Options{}), map[string]*graph.File{}}}
	for step := range 60 {
		// Branching from an older version is what laying unsaved text over one does.
		base := versions[max(0, len(versions)-1-r.IntN(2)*r.IntN(3))]
		put, remove := r.files(r.IntN(3)), []string{r.path(), r.path()}[:r.IntN(3)]
		if step%20 == 0 {
			put = r.files(400)
		}
		next := version{base.With(put, remove), maps.Clone(base.files)}
		for _, path := range remove {
			delete(next.files, path)
		}
		for _, f := range put {
			next.files[f.Path] = f
		}
		other := versions[r.IntN(len(versions))]
		versions = append(versions, next)
		checkEqualsFresh(t, next.Snapshot, next.files)
		checkEqualsFresh(t, other.Snapshot, other.files)
		checkChanges(t, next.ChangesSince(base.Snapshot), base.files, next.files)
		checkChanges(t, next.ChangesSince(other.Snapshot), other.files, next.files)
	}
}

func checkEqualsFresh(t *testing.T, s *graph.Snapshot, files map[string]*graph.File) {
	t.Helper()
	fresh := graph.Build(slices.Collect(maps.Values(files)), graph.Options{})
	if !slices.Equal(slices.Collect(s.Files()), slices.Collect(fresh.Files())) || s.Notes() != len(files) {
		t.Fatalf("files are %v, want %v", paths(s.Files()), paths(fresh.Files()))
	}
	if got, want := named(s, "n.md"), named(fresh, "n.md"); !slices.Equal(got, want) {
		t.Fatalf("links are %v, want %v", got, want)
	}
	want := scanBacklinks(fresh)
	for path := range files {
		if got := s.Public().Backlinks(path); !slices.Equal(got, want[path]) {
			t.Fatalf("backlinks of %s are %v, want %v", path, got, want[path])
		}
	}
}

func checkChanges(t *testing.T, changes []graph.Change, before, after map[string]*graph.File) {
	t.Helper()
	files := maps.Clone(before)
	for _, change := range changes {
		if change.Before != files[change.Path] || change.Before == change.After {
			t.Fatalf("%s did not change so", change.Path)
		}
		if files[change.Path] = change.After; change.After == nil {
			delete(files, change.Path)
		}
	}
	if !maps.Equal(files, after) {
		t.Fatal("a change is missing")
	}
}

func TestMoreChangesThanASnapshotRemembers(t *testing.T) {
	files := hubVault(5000)
	before := graph.Build(files[:100], graph.Options{})
	equal(t, len(before.Public().Backlinks("0/0.md")), 99)
	after := before.With(files[100:], []string{"1/1.md"})
	equal(t, len(after.Public().Backlinks("0/0.md")), 4998)
	equal(t, len(after.ChangesSince(before)), 4901)
}

func TestOneSnapshotServesManyGoroutines(t *testing.T) {
	s := graph.Build(hubVault(200), graph.Options{})
	var work sync.WaitGroup
	for i := range 8 {
		work.Go(func() {
			edited := s.With([]*graph.File{newFile(fmt.Sprint("new", i, ".md"), "[[0]]")}, nil)
			if before, after := len(s.Public().Backlinks("0/0.md")), len(edited.Public().Backlinks("0/0.md")); before != 199 || after != 200 {
				t.Errorf("got %d and %d backlinks", before, after)
			}
		})
	}
	work.Wait()
}

// hubVault returns notes that all link to the first.
func hubVault(notes int) (files []*graph.File) {
	for i := range notes {
		files = append(files, newFile(fmt.Sprintf("%d/%d.md", i%100, i), fmt.Sprintf("[[0]] [[%d]] [[%d]]", i+1, i/2)))
	}
	return files
}

func BenchmarkEditThenBacklinksOfAHub(b *testing.B) {
	s := graph.Build(hubVault(10_000), graph.Options{})
	for b.Loop() {
		s = s.With([]*graph.File{newFile("1/1.md", "[[0]]")}, nil)
		s.Public().Backlinks("0/0.md")
	}
}
