// Package selection keeps what the user has selected, and sends it to the
// agents with the graph around it.
package selection

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/expand"
	"vaultlink/graph/note"
)

var (
	errNothing  = errors.New("no note is active")
	errWithheld = errors.New("the active file is not shared")
	errNoShare  = errors.New("sharing of the active note is off; `vaultlink config sharing on` turns it on")
)

// Selection is a place in a file. The zero value is no selection at all.
type Selection struct {
	Path string
	// Range and Text are as an editor reported them. A bare cursor has no Text.
	Range note.Range
	Text  string
	// Lines, if set, stand in their place, and follow the note as it changes.
	Lines Lines
}

// Lines are whole lines, from 1, inclusive.
type Lines struct {
	First int `json:"firstLine"`
	Last  int `json:"lastLine"`
}

// Span gives the bytes of the lines in a text. A last line past its end stands
// for the end.
func (l Lines) Span(text *note.Mapper) (note.Span, error) {
	if l.First < 1 || l.Last < l.First {
		return note.Span{}, fmt.Errorf("%d-%d is no range of lines; count from 1, as in 3-5", l.First, l.Last)
	}
	count := text.Lines()
	if count > 1 && text.LineSpan(count-1).Len() == 0 {
		count-- // a final line break starts no line
	}
	if l.First > count {
		return note.Span{}, fmt.Errorf("there is no line %d; the note's last is %d", l.First, count)
	}
	return note.Span{Start: text.LineSpan(l.First - 1).Start, End: text.LineSpan(min(l.Last, count) - 1).End}, nil
}

func (s Selection) empty() bool { return s.Text == "" && s.Lines == Lines{} }

// Shared is a selection as agents get it. Its zero value clears theirs; opencode
// would ignore that without the empty filePath.
type Shared struct {
	Text      string          `json:"text"`
	FilePath  string          `json:"filePath"`
	FileURL   string          `json:"fileUrl,omitempty"`
	Selection Extent          `json:"selection"`
	Context   *expand.Context `json:"context,omitempty"`

	followed string   // Text and the context block, which is all that reaches the model
	quoted   []string // the public notes that it draws on
}

// Extent is a selection's place in its file.
type Extent struct {
	note.Range
	IsEmpty bool `json:"isEmpty"`
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// share gives what an agent may see of a selection. A bare cursor has a context
// only on request, and then it is the whole note's.
func (s Selection) share(view *graph.View, o expand.Options, cursorContext bool) (Shared, error) {
	if s.Path == "" {
		return Shared{}, errNothing
	}
	file := view.Read(s.Path)
	if file == nil {
		return Shared{}, errWithheld
	}
	path := o.Absolute(file)
	shared := Shared{Text: s.Text, followed: expand.Defuse(s.Text), FilePath: path, FileURL: FileURL(path), Selection: Extent{s.Range, s.empty()}}
	switch {
	case file.Note == nil:
	case !s.empty():
		text := note.NewMapper(file.Note.Text)
		span := text.Span(s.Range)
		if s.Lines != (Lines{}) {
			var err error
			if span, err = s.Lines.Span(text); err != nil {
				return Shared{}, err
			}
			shared.Selection.Range = text.Range(span)
		}
		shared.Text = s.ownText(file.Note.Text, span)
		shared.followed, shared.Context = expand.Follow(view, file.Path, span, shared.Text, o)
	case cursorContext:
		shared.Context = expand.Around(view, file.Path, note.SpanOf(0, len(file.Note.Text)), o)
	}
	shared.quoted = slices.DeleteFunc(view.Quoted(), func(path string) bool { return view.Read(path) == nil })
	return shared, nil
}

// ownText gives the reported text if the note holds it, and else the source of
// the span. Reading view reports what it shows, and an embed or a query shows
// other notes, private ones too.
func (s Selection) ownText(whole string, span note.Span) string {
	source := lineBreaks.Replace(span.Of(whole))
	if s.Text != "" && s.Text != source && strings.Contains(whole, s.Text) {
		return s.Text
	}
	return source
}

// notification is the params of selection_changed for an agent that counts
// lines from lineBase.
func (s Shared) notification(lineBase int) Shared {
	s.Text = s.followed
	s.Selection.Start.Line += lineBase
	s.Selection.End.Line += lineBase
	s.Selection.IsEmpty = s.Text == ""
	return s
}

// sameForModel says whether a model would see no difference between two.
func (s Shared) sameForModel(other Shared) bool {
	return s.followed == other.followed && s.FilePath == other.FilePath && s.Selection == other.Selection
}

// FileURL gives the file: URL of an absolute path.
func FileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
