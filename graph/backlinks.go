package graph

import (
	"iter"
	"slices"

	"vaultlink/graph/note"
)

// Ref is a link, with the file that holds it.
type Ref struct {
	From *File
	Link note.Link
}

// Backlink is a file that links to another: its first such link, and how many it has.
type Backlink struct {
	From  *File
	Link  note.Link
	Count int
}

// worthKeeping is the number of linking files from which an answer is kept.
const worthKeeping = 64

// answer is the backlinks of one path in one snapshot.
type answer struct {
	lineage   *lineage
	namesakes []*File
	backlinks []Backlink
}

// LinksNamed yields every link that could lead to a file with this path's
// name, wherever it leads now, in the order of paths and then of the text.
// A link such as `[[#Heading]]` is named after its own note.
func (s *Snapshot) LinksNamed(path string) iter.Seq[Ref] {
	name, key := stem(path), keyOf(path)
	return func(yield func(Ref) bool) {
		for _, from := range s.linking.get(key) {
			for link := range from.linksKeyed(key) {
				if SameName(stem(from.linkPath(link)), name) && !yield(Ref{from, link}) {
					return
				}
			}
		}
	}
}

func (f *File) linksKeyed(key nameKey) iter.Seq[note.Link] {
	return func(yield func(note.Link) bool) {
		for i, linkKey := range f.linkKeys {
			if linkKey == key && !yield(f.Note.Links[i]) {
				return
			}
		}
	}
}

func (s *Snapshot) backlinksTo(path string) []Backlink {
	key := keyOf(path)
	sources, namesakes := s.linking.get(key), s.named.get(key)
	if len(sources) < worthKeeping {
		return s.backlinksAmong(sources, path)
	}
	kept, _ := s.answers.Load(path)
	old, _ := kept.(*answer)
	if old != nil && old.lineage == s.lineage {
		return old.backlinks
	}
	fresh := &answer{lineage: s.lineage, namesakes: namesakes}
	// A link leads elsewhere only if its note changed, or a file of its name came or went.
	if old != nil && slices.EqualFunc(old.namesakes, namesakes, func(a, b *File) bool { return a == b || a.Path == b.Path }) {
		fresh.backlinks = s.revise(old, path)
	} else {
		fresh.backlinks = s.backlinksAmong(sources, path)
	}
	s.answers.Store(path, fresh)
	return fresh.backlinks
}

// revise looks again at only the files that changed since an answer.
func (s *Snapshot) revise(old *answer, path string) []Backlink {
	changed, _ := pathsBetween(old.lineage, s.lineage)
	rest := old.backlinks
	revised := make([]Backlink, 0, len(rest)+1)
	for _, source := range changed {
		revised, rest = advance(revised, rest, source, func(b Backlink) string { return b.From.Path })
		if f := s.File(source); f != nil {
			revised = append(revised, s.backlinksAmong([]*File{f}, path)...)
		}
	}
	return append(revised, rest...)
}

func (s *Snapshot) backlinksAmong(sources []*File, path string) []Backlink {
	var backlinks []Backlink
	key := keyOf(path)
	// Sources are in order, so neighbours mostly ask the same from the same folder.
	var last struct {
		folder, linkPath string
		to               *File
	}
	for _, from := range sources {
		backlink := Backlink{From: from}
		folder, _ := splitPath(from.Path)
		for link := range from.linksKeyed(key) {
			linkPath, _ := from.Note.Target(link)
			if linkPath == "" {
				continue
			}
			if linkPath != last.linkPath || folder != last.folder {
				last.folder, last.linkPath, last.to = folder, linkPath, s.Resolve(from.Path, linkPath).File
			}
			if last.to != nil && last.to.Path == path {
				if backlink.Count++; backlink.Count == 1 {
					backlink.Link = link
				}
			}
		}
		if backlink.Count > 0 && from.Path != path && !s.Excluded(from.Path) {
			backlinks = append(backlinks, backlink)
		}
	}
	return backlinks
}
