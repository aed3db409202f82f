package graph

// Change is a path whose file differs between two snapshots. Before is nil for
// a new file, and After for a removed one.
type Change struct {
	Path          string
	Before, After *File
}

// maxLineage bounds the paths that a snapshot remembers as changed. Across
// more, snapshots are compared file by file.
const maxLineage = 4096

// lineage is the chain of changes that led to a snapshot. It holds only paths,
// so it keeps no old text alive.
type lineage struct {
	parent *lineage
	paths  []string
	total  int // paths in the whole chain
}

func (l *lineage) after(changes []Change) *lineage {
	if l.total+len(changes) > maxLineage {
		return &lineage{}
	}
	next := &lineage{parent: l, total: l.total + len(changes)}
	for _, change := range changes {
		next.paths = append(next.paths, change.Path)
	}
	return next
}

// pathsBetween returns, in order, what changed on the way from the common
// ancestor to either, if there is one.
func pathsBetween(a, b *lineage) (paths []string, related bool) {
	for a != b {
		if a.total < b.total {
			a, b = b, a
		}
		if a.parent == nil {
			return nil, false
		}
		paths, a = append(paths, a.paths...), a.parent
	}
	return sortedSet(paths), true
}

// ChangesSince returns, in the order of paths, the files that are not the same
// *File as in old. A file that was read again counts, even with the same text.
func (s *Snapshot) ChangesSince(old *Snapshot) []Change {
	paths, related := pathsBetween(s.lineage, old.lineage)
	if !related {
		paths = sortedSet(append(s.files.Keys(), old.files.Keys()...))
	}
	var changes []Change
	for _, path := range paths {
		if before, after := old.File(path), s.File(path); before != after {
			changes = append(changes, Change{path, before, after})
		}
	}
	return changes
}
