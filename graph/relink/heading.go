package relink

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

var (
	errNoHeading = errors.New("the note has no such heading; give its text as it stands")
	errNoTitle   = errors.New("the new heading must be one line with some text")
	errCaptured  = errors.New("links could not tell the new heading from another of that name; choose another text")
)

// RenameHeading gives the edits that rename a heading of a note and mend the
// links to it. If the heading has been renamed already, they only mend the links.
func RenameHeading(s *graph.Snapshot, file *graph.File, from, to string) (edits []Edit, already bool, err error) {
	if to = titleOf(to); note.HeadingKey(to) == "" || strings.ContainsAny(to, "\r\n") {
		return nil, false, errNoTitle
	}
	index, err := findHeading(file.Note, from)
	if errors.Is(err, errNoHeading) && note.HeadingKey(from) != "" {
		if index, err = findHeading(file.Note, to); err == nil {
			to, already = file.Note.Headings[index].Title.Of(file.Note.Text), true
			file = graph.NewFile(file.DiskPath(), retitled(file.Note, index, withoutParents(file.Note, titleOf(from))).Text, file.Stamp)
			s = s.With([]*graph.File{file}, nil)
		}
	}
	if err != nil {
		return nil, false, err
	}
	r := renamer{s, file, index, to, retitled(file.Note, index, to)}
	if len(r.renamed.Headings) != len(file.Note.Headings) || index >= len(r.renamed.Headings) || r.renamed.Headings[index].Title.Of(r.renamed.Text) != to {
		return nil, false, errNoTitle
	}
	affected := sources{file.Path: file}
	affected.addLinking(s, file.Path)
	for _, source := range affected.sorted() {
		edit, err := r.file(source)
		if err != nil {
			return nil, false, err
		}
		if edit.Text != "" {
			edits = append(edits, edit)
		}
	}
	return edits, already, nil
}

// titleOf takes the hashes off a heading as Markdown writes it.
func titleOf(heading string) string {
	heading = strings.TrimSpace(heading)
	if title, marked := strings.CutPrefix(strings.TrimLeft(heading, "#"), " "); marked {
		return strings.TrimSpace(title)
	}
	return heading
}

// withoutParents gives the last part of a subpath such as Parent#Heading. A title
// such as "C# notes" stays whole.
func withoutParents(n *note.Note, name string) string {
	if i := strings.LastIndex(name, "#"); i > 0 && len(n.MatchHeadings(name[:i])) > 0 {
		return name[i+1:]
	}
	return name
}

func retitled(n *note.Note, index int, title string) *note.Note {
	return note.Parse(applySplices(n.Text, []splice{{n.Headings[index].Title, title}}))
}

// findHeading takes a heading's text, or a subpath such as #Parent#Heading.
func findHeading(n *note.Note, name string) (int, error) {
	name = titleOf(name)
	var named []int
	for i, heading := range n.Headings {
		if heading.Title.Of(n.Text) == name {
			named = append(named, i)
		}
	}
	switch matched := n.MatchHeadings(name); {
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return 0, fmt.Errorf("%d headings have that text; name one as a link would, such as %q for the first, or with its parent before that", len(named), "#"+name)
	case len(matched) > 0:
		return matched[len(matched)-1], nil
	}
	return 0, errNoHeading
}

type renamer struct {
	snapshot *graph.Snapshot
	target   *graph.File
	index    int // of the heading
	title    string
	renamed  *note.Note // the target, with only its heading changed
}

func (r renamer) file(file *graph.File) (Edit, error) {
	n := file.Note
	var splices []splice
	var want []destination
	title := note.Span{Start: -1, End: -1}
	if file == r.target {
		title = n.Headings[r.index].Title
	}
	for _, link := range n.Links {
		if title.Contains(link.Span) {
			continue
		}
		path, subpath := n.Target(link)
		now := subpath
		if r.snapshot.Resolve(file.Path, path).File == r.target {
			var err error
			if now, err = r.subpath(subpath); err != nil {
				return Edit{}, err
			}
		}
		if want = append(want, destination{path, now}); now != subpath {
			_, part := n.Spelling(link)
			splices = append(splices, respell(n, link, part, subpath, now, "#"))
		}
	}
	edit := Edit{Path: file.Path, Links: len(splices)}
	if file == r.target {
		splices = append(splices, splice{title, r.title})
	}
	if len(splices) == 0 {
		return edit, nil
	}
	edit.Text = applySplices(n.Text, splices)
	mended := reparse(file, edit.Text)
	if file == r.target && len(mended.Headings) > r.index {
		title = mended.Headings[r.index].Title
	}
	links := slices.DeleteFunc(mended.Links, func(link note.Link) bool { return title.Contains(link.Span) })
	if !readsAs(mended, links, want) {
		return Edit{}, Unspellable{file.Path}
	}
	return edit, nil
}

// subpath gives the subpath that leads, after the renaming, where old did.
func (r renamer) subpath(old string) (string, error) {
	was := r.target.Note.MatchHeadings(old)
	if len(was) == 0 || strings.HasPrefix(old, "#^") || strings.HasPrefix(old, "#[^") {
		return old, nil
	}
	same := old
	if at := slices.Index(was, r.index); at >= 0 {
		parts := strings.FieldsFunc(old, func(c rune) bool { return c == '#' })
		parts[at] = linkable(r.title)
		same = "#" + strings.Join(parts, "#")
	}
	heading := was[len(was)-1]
	for _, form := range []string{same, r.qualified(heading)} {
		if is := r.renamed.MatchHeadings(form); len(is) > 0 && is[len(is)-1] == heading {
			return form, nil
		}
	}
	return "", errCaptured
}

// qualified names a heading after all those above it.
func (r renamer) qualified(index int) (subpath string) {
	level := r.renamed.Headings[index].Level + 1
	for _, heading := range slices.Backward(r.renamed.Headings[:index+1]) {
		if heading.Level < level {
			level, subpath = heading.Level, "#"+linkable(heading.Title.Of(r.renamed.Text))+subpath
		}
	}
	return subpath
}

// linkable blanks the marks that a link cannot hold. Headings match without them.
func linkable(title string) string {
	words := strings.FieldsFunc(norm.NFC.String(strings.ReplaceAll(title, "%%", " ")), func(c rune) bool {
		return strings.ContainsRune("#|^:\\[]`$<> \t\r\n\u00a0", c)
	})
	return strings.Join(words, " ")
}
