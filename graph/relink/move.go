package relink

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/note"
	"vaultlink/graph/parallel"
)

// Move takes the file or folder at From to To.
type Move struct {
	From, To string
	// Done says that the files have moved already, so some links may have been mended.
	Done bool
}

// Of gives the place of a path after the move.
func (m Move) Of(old string) string {
	if rest, under := strings.CutPrefix(old, m.From); under && (rest == "" || rest[0] == '/') {
		return m.To + rest
	}
	return old
}

// Files lists what the move takes along.
func (m Move) Files(s *graph.Snapshot) []*graph.File {
	if file := s.File(m.From); file != nil {
		return []*graph.File{file}
	}
	return slices.Collect(s.Under(m.From))
}

// Apply gives the vault as it would be with the files moved and no link mended.
func (m Move) Apply(s *graph.Snapshot) *graph.Snapshot {
	var put []*graph.File
	var remove []string
	for _, file := range m.Files(s) {
		put, remove = append(put, file.At(m.Of(file.Path))), append(remove, file.Path)
	}
	return s.With(put, remove)
}

// Mend gives the edits by which each link leads, after the move, to the file
// that it led to before. after is what Apply gives for before.
func (m Move) Mend(before, after *graph.Snapshot) ([]Edit, error) {
	moved, affected, names := m.Files(before), sources{}, map[string]bool{}
	for _, file := range moved {
		if file.Note != nil {
			affected[file.Path] = file
		}
		for _, name := range []string{path.Base(file.Path), path.Base(m.Of(file.Path))} {
			if !names[name] {
				names[name] = true
				affected.addLinking(before, name)
			}
		}
	}
	files := affected.sorted()
	edits, err := mender{m, before, after, 0}.files(files)
	if err == nil && partlyDoubtful(edits) {
		return mender{m, before, after, earliestMoveTime(moved)}.files(files)
	}
	return edits, err
}

type mender struct {
	Move
	before, after *graph.Snapshot
	movedAt       int64 // a note written before this has not been mended; 0 if unknown
}

func (m mender) files(files []*graph.File) ([]Edit, error) {
	edits, errs := make([]Edit, len(files)), make([]error, len(files))
	parallel.For(len(files), func(i int) { edits[i], errs[i] = m.file(files[i]) })
	return slices.DeleteFunc(edits, func(e Edit) bool { return e.Links == 0 && !e.Doubtful }), cmp.Or(errs...)
}

func (m mender) file(file *graph.File) (Edit, error) {
	edit, n := Edit{Path: file.Path}, file.Note
	want := make([]destination, len(n.Links))
	mayBeMended := m.Done && (m.movedAt == 0 || file.Stamp.ModTime >= m.movedAt)
	var splices []splice
	for i, link := range n.Links {
		written, subpath := n.Target(link)
		now, located, ok := m.link(file.Path, written, link.Syntax)
		if !ok {
			return Edit{}, Unspellable{file.Path}
		}
		if now != written && (mayBeMended && m.doubtful(file.Path, written) || m.Done && m.movedAlong(file.Path, written)) {
			now, located, edit.Doubtful = written, "", true
		}
		if want[i] = (destination{now, subpath}); now != written {
			part, _ := n.Spelling(link)
			splices = append(splices, respell(n, link, part, written, now, "/"))
		}
		if located != "" {
			edit.Located = append(edit.Located, located)
		}
	}
	if edit.Links = len(splices); edit.Links == 0 {
		return edit, nil
	}
	edit.Text = applySplices(n.Text, splices)
	if mended := reparse(file, edit.Text); !readsAs(mended, mended.Links, want) {
		return Edit{}, Unspellable{file.Path}
	}
	return edit, nil
}

// link gives the path that a link must have after the move, and its target if
// that path tells more of where the target is.
func (m mender) link(from, written string, syntax note.Syntax) (now, located string, ok bool) {
	was := m.before.Resolve(from, written)
	if written == "" {
		return "", "", true
	}
	if was.File == nil {
		return m.dangling(from, written), "", true
	}
	newFrom, to := m.Of(from), m.Of(was.File.Path)
	leadsThere := func(form string) bool {
		is := m.after.Resolve(newFrom, form)
		return is.File != nil && is.File.Path == to && (!is.Ambiguous || was.Ambiguous && form == written)
	}
	// A link whose files both stay, or move together, is left unless it must change.
	together := relativePath(from, was.File.Path, true) == relativePath(newFrom, to, true)
	if (to == was.File.Path && newFrom == from || together && isRelative(written)) && leadsThere(written) {
		return written, "", true
	}
	forms := reference{written, syntax, from, was.File.Path}.forms(newFrom, to)
	i := slices.IndexFunc(forms, leadsThere)
	if i < 0 {
		return "", "", false
	}
	if i > 0 {
		located = was.File.Path
	}
	if syntax != note.CanvasFile {
		forms[i] = strings.ReplaceAll(forms[i], "\u00a0", " ") // as a link is read
	}
	return forms[i], located, true
}

// dangling keeps a relative link pointing at the same place, though the graph
// has nothing there: it may be a hidden file, or a note yet to be written.
func (m mender) dangling(from, written string) string {
	place := path.Join(path.Dir(from), written)
	newFrom, newPlace := m.Of(from), m.Of(place)
	if !isRelative(written) || newFrom == from || path.Join(path.Dir(newFrom), written) == newPlace || place == "." || strings.HasPrefix(place, "..") {
		return written
	}
	if m.after.Resolve(newFrom, written).File != nil && m.Done {
		return written // mended by hand
	}
	return relativePath(newFrom, newPlace, true)
}
