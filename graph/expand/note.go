package expand

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// The limits of Note. Budgets are in UTF-16 units.
const (
	MaxDepth  = 3
	MinBudget = 100
	// MaxBudget stays below the 25,000 tokens that Claude Code takes from a tool, in English.
	MaxBudget = 60000
)

// No error repeats its argument, and a private note gets the one for a missing note.
var (
	errNoNote       = errors.New("no shared note has that path or name; find it with searchNotes")
	errNoPath       = errors.New("path is empty; give a note's path, or a link such as Note#Heading")
	errNoPart       = errors.New("that note has no such heading or block; leave out the # part for the whole note")
	errNegativePage = errors.New("limit and offset cannot be negative; leave them out for the first page")
)

// Expanded is a note, or a part of one, with the graph around it.
type Expanded struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Truncated is set when the budget cut Text.
	Truncated bool     `json:"truncated"`
	Context   *Context `json:"context"`

	compact string
}

// Compact is the answer as the model reads it. It never exceeds the budget.
func (e Expanded) Compact() string { return e.compact }

// Note expands a note, a section or a block, following links to the given
// depth. A depth of 0 means 1, and a budget of 0 means Caps.Total.
func Note(v *graph.View, pathOrLink string, depth, budget int, o Options) (Expanded, error) {
	if depth < 0 || depth > MaxDepth {
		return Expanded{}, fmt.Errorf("depth is out of range; give one from 1 to %d", MaxDepth)
	}
	if budget = min(cmp.Or(budget, o.Caps.Total), MaxBudget); budget < MinBudget {
		return Expanded{}, fmt.Errorf("budget is too small; give at least %d characters", MinBudget)
	}
	file, subpath, err := lookUp(v, pathOrLink, o)
	if err != nil {
		return Expanded{}, err
	}
	subject, err := newSubject(file, subpath, budget, o)
	if err != nil {
		return Expanded{}, err
	}
	// The text is sure of two thirds, and takes what the context leaves of the rest.
	room := budget - note.Units(subject.title) - len("\n")
	o.Caps.Total = room - min(subject.content.units, room*2/3)
	e := Expanded{Path: o.Absolute(file), Context: subject.context(v, depth, o)}
	room -= note.Units(e.Context.Block())
	body := subject.content.start + "\n"
	if e.Text, e.Truncated = clip(subject.content.start, room); e.Truncated {
		e.Text, _ = clip(subject.content.start, room-cutRoom)
		body = e.Text + "\n" + subject.content.cutNotice(e.Text)
	}
	// Only a path that is longer than the budget needs this last cut.
	e.compact, _ = clip(strings.TrimRight(Defuse(subject.title+body)+e.Context.Block(), "\n"), budget)
	return e, nil
}

// subject is the part of a file that Note was asked for.
type subject struct {
	target
	title   string
	content excerpt
}

func newSubject(file *graph.File, subpath string, budget int, o Options) (subject, error) {
	s := subject{target: target{file: file, embed: true}, title: printable(o.Absolute(file))}
	if why := whyUnquotable(file); why != "" {
		s.title += " (" + why + ")\n"
		return s, nil
	}
	var found bool
	if s.span, found = file.Note.Find(subpath); !found {
		return subject{}, errNoPart
	}
	if subpath != "" {
		s.title += fmt.Sprintf(":%d", lineAt(file.Note, s.span.Start))
	}
	s.title += "\n"
	s.content = content(file.Note, s.span, budget)
	return s, nil
}

func (s subject) context(v *graph.View, depth int, o Options) *Context {
	b := newBuilder(v, o, absolutePaths)
	b.seen[s.target] = true
	b.addHeadings(s.file, s.span)
	b.addProperties(s.file)
	b.reserveBacklinks(s.file, b.room/4)
	b.addLinks("Links:", s.links())
	b.addBacklinks()
	for ; depth > 1; depth-- {
		reached := b.reached
		b.reached = nil
		for _, from := range reached {
			q := from.links()
			q.via = o.Absolute(from.file)
			b.addLinks("Links of "+b.spell(from.file)+":", q)
		}
	}
	return b.finish()
}

// links queues the links of a section or a block, or all those of a file.
func (t target) links() queue {
	n := t.file.Note
	if n == nil {
		return queue{}
	}
	links := n.Links
	if t.span.Len() > 0 && t.span != n.Body {
		first, end := linksIn(n, t.span)
		links = links[first:end]
	}
	return embedsFirst(t.file.Path, n, links)
}

// lookUp finds the file that an agent names by its absolute path, its path in
// the vault, or the text of a link.
func lookUp(v *graph.View, name string, o Options) (file *graph.File, subpath string, err error) {
	name = norm.NFC.String(strings.TrimSpace(name))
	if inside, ok := strings.CutPrefix(filepath.ToSlash(name), filepath.ToSlash(norm.NFC.String(o.Root))+"/"); ok {
		name = "/" + inside
	}
	// A file's name may hold a # or a |, which a link's cannot.
	if file := v.Read(strings.TrimPrefix(filepath.ToSlash(name), "/")); file != nil {
		return file, "", nil
	}
	if inner, ok := strings.CutPrefix(strings.TrimPrefix(name, "!"), "[["); ok {
		name = strings.TrimSuffix(inner, "]]")
	}
	path, subpath := note.Split(name)
	if path == "" {
		return nil, "", errNoPath
	}
	// Obsidian stops a ../ at the root, but a path that leaves the vault names none of its files.
	if file = v.Resolve("", filepath.ToSlash(path)).File; file == nil || strings.HasPrefix(path, "../") {
		return nil, "", errNoNote
	}
	v.Quote(file)
	return file, subpath, nil
}
