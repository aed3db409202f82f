package graph

import (
	"iter"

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

// worthCaching is the number of backlinks from which a snapshot keeps the answer.
const worthCaching = 100

// LinksNamed yields every link that could lead to a file with this path's
// name, wherever it leads now, in the order of paths and then of the text.
// A link such as `[[#Heading]]` is named after its own note.
func (s *Snapshot) LinksNamed(path string) iter.Seq[Ref] {
	name := stem(path)
	return func(yield func(Ref) bool) {
		for ref := range s.linksKeyed(keyOf(path)) {
			if sameName(stem(ref.From.linkPath(ref.Link)), name) && !yield(ref) {
				return
			}
		}
	}
}

func (s *Snapshot) linksKeyed(key nameKey) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for _, from := range s.linking.get(key) {
			for i, linkKey := range from.linkKeys {
				if linkKey == key && !yield(Ref{from, from.Note.Links[i]}) {
					return
				}
			}
		}
	}
}

func (s *Snapshot) backlinksTo(target *File) []Backlink {
	if cached, ok := s.backlinks.Load(target); ok {
		return cached.([]Backlink)
	}
	key := keyOf(target.Path)
	backlinks := make([]Backlink, 0, len(s.linking.get(key)))
	for ref := range s.linksKeyed(key) {
		if ref.From == target || s.ResolveLink(ref.From, ref.Link).File != target {
			continue
		}
		if last := len(backlinks) - 1; last >= 0 && backlinks[last].From == ref.From {
			backlinks[last].Count++
		} else if !s.Excluded(ref.From.Path) {
			backlinks = append(backlinks, Backlink{ref.From, ref.Link, 1})
		}
	}
	if len(backlinks) >= worthCaching {
		s.backlinks.Store(target, backlinks)
	}
	return backlinks
}
