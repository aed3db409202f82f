package graph

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"vaultlink/graph/note"
)

// worthSorting is the number of namesakes from which their order is kept. A
// vault can have thousands of index.md, and as many links to them.
const worthSorting = 4

// namesakes are the files that a link's last segment could mean.
type namesakes struct {
	files     []namesake // in the order of their folded paths
	extension string     // that the link leaves out
}

type namesake struct {
	*File
	folded string
	length int
}

func (s *Snapshot) namesakesAmong(listed []*File, name string) namesakes {
	if len(listed) >= worthSorting {
		if kept, ok := s.sorted.Load(name); ok {
			return kept.(namesakes)
		}
	}
	files, extension := candidates(listed, name)
	group := namesakes{make([]namesake, len(files)), extension}
	for i, f := range files {
		group.files[i] = namesake{f, fold(f.Path), note.Units(f.Path)}
	}
	slices.SortStableFunc(group.files, func(a, b namesake) int { return strings.Compare(a.folded, b.folded) })
	if len(listed) >= worthSorting {
		s.sorted.Store(strings.Clone(name), group)
	}
	return group
}

// candidates returns the files of that name, or else those of that name with
// .md added, and the extension that it added.
func candidates(listed []*File, name string) (files []*File, extension string) {
	if strings.Contains(name, ".") {
		if files = filesNamed(listed, name, ""); len(files) > 0 {
			return files, ""
		}
	}
	return filesNamed(listed, name, ".md"), ".md"
}

func filesNamed(files []*File, name, extension string) []*File {
	return without(files, func(f *File) bool {
		_, own := splitPath(f.Path)
		return !hasSuffixFold(own, extension) || !SameName(own[:len(own)-len(extension)], name)
	})
}

// choose picks the file for a link. The folder is the linking note's, and like
// path it is folded. As in Obsidian, prefixes and suffixes are compared as plain
// strings, not by segment.
func (n namesakes) choose(folder, path string) Resolution {
	path, rooted := strings.CutPrefix(path, "/")
	if exact := n.startingWith(path); len(exact) > 0 && exact[0].folded == path {
		return Resolution{File: exact[0].File}
	}
	if rooted {
		return Resolution{}
	}
	if near := shortest(n.startingWith(folder), path); near.File != nil {
		return near
	}
	return shortest(n.files, path)
}

func (n namesakes) startingWith(prefix string) []namesake {
	rest := n.files[sort.Search(len(n.files), func(i int) bool { return n.files[i].folded >= prefix }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i].folded, prefix) })]
}

// shortest gives the shortest path that ends with suffix, and any that ties with it.
func shortest(files []namesake, suffix string) (r Resolution) {
	var best, second *namesake
	for i := range files {
		switch f := &files[i]; {
		case !f.before(second) || !strings.HasSuffix(f.folded, suffix):
		case f.before(best):
			best, second = f, best
		default:
			second = f
		}
	}
	if best != nil {
		r.File = best.File
	}
	if second != nil && second.length == best.length {
		r.Ambiguous, r.Rival = true, second.File
	}
	return r
}

func (n *namesake) before(other *namesake) bool {
	return other == nil || n.length < other.length || n.length == other.length && cmp.Less(n.Path, other.Path)
}
