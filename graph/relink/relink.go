// Package relink works out how notes must change so that their links survive a
// move or a new heading. It changes only the destinations of links.
package relink

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// Edit is the new text of one note or canvas.
type Edit struct {
	Path  string // before any move
	Text  string
	Links int // how many were rewritten
	// Doubtful says that a link was left, since it may be right as it stands.
	// If no other was rewritten, Text is empty.
	Doubtful bool
	// Located lists the files whose folders a link now spells out, and did not.
	Located []string
}

// Unspellable says that a link in a note cannot be made to lead where it did.
type Unspellable struct{ Path string }

func (u Unspellable) Error() string {
	return "a link in " + u.Path + " could not spell the new name; choose one without # ^ | : [ ] or other marks of Markdown"
}

// A splice replaces one span of a text.
type splice struct {
	note.Span
	with string
}

func applySplices(text string, splices []splice) string {
	slices.SortFunc(splices, func(a, b splice) int { return cmp.Compare(a.Start, b.Start) })
	var out strings.Builder
	out.Grow(len(text))
	var done int32
	for _, s := range splices {
		out.WriteString(text[done:s.Start])
		out.WriteString(s.with)
		done = s.End
	}
	out.WriteString(text[done:])
	return out.String()
}

// sources lists, in the order of paths, each file once.
type sources map[string]*graph.File

func (s sources) addLinking(snapshot *graph.Snapshot, path string) {
	for ref := range snapshot.LinksNamed(path) {
		s[ref.From.Path] = ref.From
	}
}

func (s sources) sorted() []*graph.File {
	return slices.SortedFunc(maps.Values(s), func(a, b *graph.File) int { return cmp.Compare(a.Path, b.Path) })
}

// destination is a link's path and subpath, decoded.
type destination struct{ path, subpath string }

// readsAs parses a new text, and says whether its links are just those wanted.
// A name can hold marks that end a link early, or open code or math around others.
func readsAs(n *note.Note, links []note.Link, want []destination) bool {
	return slices.EqualFunc(links, want, func(link note.Link, want destination) bool {
		path, subpath := n.Target(link)
		return destination{path, subpath} == want
	})
}

func reparse(file *graph.File, text string) *note.Note {
	if graph.IsMarkdown(file.Path) {
		return note.Parse(text)
	}
	return note.ParseCanvas(text)
}
