package graph

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/btree"
)

// Options is what a snapshot must know besides its files.
type Options struct {
	// Excluded reports Obsidian's excluded files, which resolve but stay out of
	// backlinks and search. It may be nil.
	Excluded func(path string) bool
	// Unfollowed are the symlinked folders that are not read.
	Unfollowed []string
}

// Snapshot is a vault at one moment. It is immutable, safe for concurrent use,
// and shares all that did not change with the snapshot it was made from.
type Snapshot struct {
	options Options
	files   btree.Map[string, *File]
	notes   int
	// named lists files by their own name, and linking by the names in their
	// links. Links are resolved only when asked about, so a new file never
	// makes work for the notes that name it.
	named, linking index
	lineage        *lineage
	// answers maps a much-linked path to its latest *answer. It is shared by
	// all snapshots of the same options and the same root of lineage.
	answers *sync.Map
	// sorted maps a name that many files have to its namesakes, for these files only.
	sorted *sync.Map
}

// Build returns the snapshot of these files.
func Build(files []*File, o Options) *Snapshot {
	empty := Snapshot{options: o, lineage: &lineage{}, answers: &sync.Map{}, sorted: &sync.Map{}}
	return empty.With(files, nil)
}

// With returns the snapshot in which the paths to remove are gone, and then
// the files to put are added or replaced.
func (s *Snapshot) With(put []*File, remove []string) *Snapshot {
	changes := s.changesFor(put, remove)
	if len(changes) == 0 {
		return s
	}
	next := *s
	next.sorted = &sync.Map{}
	if next.lineage = s.lineage.after(changes); next.lineage.parent == nil {
		next.answers = &sync.Map{}
	}
	var work sync.WaitGroup
	work.Go(func() {
		next.linking = s.linking.with(changes, func(f *File) []nameKey { return f.linkKeys })
	})
	next.named = s.named.with(changes, func(f *File) []nameKey { return []nameKey{keyOf(f.Path)} })
	// Copy writes to its receiver, so it is called on next's and not on s's.
	next.files = *next.files.Copy()
	for _, change := range changes {
		next.notes += countNote(change.After) - countNote(change.Before)
		if change.After != nil {
			next.files.Load(change.Path, change.After)
		} else {
			next.files.Delete(change.Path)
		}
	}
	work.Wait()
	return &next
}

func countNote(f *File) int {
	if f != nil && IsMarkdown(f.Path) {
		return 1
	}
	return 0
}

// changesFor returns one change for each path, in order. The last word on a path wins.
func (s *Snapshot) changesFor(put []*File, remove []string) []Change {
	type request struct {
		path  string
		order int
	}
	requests := make([]request, 0, len(remove)+len(put))
	for _, path := range remove {
		requests = append(requests, request{path, -1})
	}
	for i, f := range put {
		requests = append(requests, request{f.Path, i})
	}
	slices.SortFunc(requests, func(a, b request) int { return cmp.Or(strings.Compare(a.path, b.path), b.order-a.order) })
	requests = slices.CompactFunc(requests, func(a, b request) bool { return a.path == b.path })
	changes := make([]Change, 0, len(requests))
	for _, r := range requests {
		change := Change{Path: r.path, Before: s.File(r.path)}
		if r.order >= 0 {
			change.After = put[r.order]
		}
		if change.Before != change.After {
			changes = append(changes, change)
		}
	}
	return changes
}

// WithOptions returns the same files under other options.
func (s *Snapshot) WithOptions(o Options) *Snapshot {
	next := *s
	next.options, next.answers = o, &sync.Map{}
	return &next
}

// File returns the file at exactly this path, or nil.
func (s *Snapshot) File(path string) *File {
	f, _ := s.files.Get(path)
	return f
}

// Files yields every file in the order of paths.
func (s *Snapshot) Files() iter.Seq[*File] { return s.Under("") }

// Under yields the files in and below a folder. The root is "" or ".".
func (s *Snapshot) Under(folder string) iter.Seq[*File] {
	prefix := strings.TrimSuffix(folder, "/") + "/"
	if prefix == "/" || prefix == "./" {
		prefix = ""
	}
	return func(yield func(*File) bool) {
		s.files.Ascend(prefix, func(path string, f *File) bool {
			return strings.HasPrefix(path, prefix) && yield(f)
		})
	}
}

// Notes is the number of Markdown notes, read or not.
func (s *Snapshot) Notes() int { return s.notes }

// Excluded reports whether a path is among Obsidian's excluded files.
func (s *Snapshot) Excluded(path string) bool {
	return s.options.Excluded != nil && s.options.Excluded(path)
}
