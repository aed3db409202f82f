package expand

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// backlinkList is the backlinks of a block, which get their room in two steps.
type backlinkList struct {
	waiting []graph.Backlink
	total   int
	lines   []string
}

const backlinksTitle = "Backlinks:\n"

// reserveBacklinks pays for the first backlinks ahead of the links, so that a
// passage full of links still shows some.
func (b *builder) reserveBacklinks(file *graph.File, units int) {
	all := b.view.Backlinks(file.Path)
	b.backlinks = backlinkList{waiting: all[:min(len(all), b.options.Caps.Backlinks)], total: len(all)}
	b.admitBacklinks(units)
}

func (b *builder) admitBacklinks(units int) {
	list := &b.backlinks
	for ; len(list.waiting) > 0; list.waiting = list.waiting[1:] {
		backlink := newBacklink(b.view, list.waiting[0], b.options, b.style != pathsOnly)
		line := backlink.line(b.spell(list.waiting[0].From))
		if len(list.lines) == 0 {
			line = backlinksTitle + line
		}
		cost := note.Units(line)
		if units -= cost; units < 0 || !b.pay(cost) {
			return
		}
		list.lines = append(list.lines, line)
		b.context.Backlinks = append(b.context.Backlinks, backlink)
	}
}

// addBacklinks shows the reserved backlinks, and as many more as fit.
func (b *builder) addBacklinks() {
	b.admitBacklinks(b.room)
	b.body.WriteString(strings.Join(b.backlinks.lines, ""))
	truncated := &b.context.Truncated
	truncated.OmittedBacklinks = b.backlinks.total - len(b.backlinks.lines)
	truncated.Backlinks = truncated.OmittedBacklinks > 0
	truncated.TotalContext = truncated.TotalContext || len(b.backlinks.waiting) > 0
}

func newBacklink(v *graph.View, from graph.Backlink, o Options, withText bool) Backlink {
	file := from.From
	v.Quote(file)
	backlink := Backlink{Path: o.Absolute(file), Name: strings.TrimSuffix(path.Base(file.Path), ".md")}
	if !graph.IsMarkdown(file.Path) {
		return backlink
	}
	backlink.Line = lineAt(file.Note, from.Link.Start)
	if withText {
		backlink.Text = sentence(file.Note, from.Link, o.Caps.Summary)
	}
	return backlink
}

func (l Backlink) line(path string) string {
	if l.Line > 0 {
		path += fmt.Sprintf(":%d", l.Line)
	}
	if l.Text != "" {
		path += ": " + l.Text
	}
	return "- " + path + "\n"
}

// The sizes of a page of backlinks.
const (
	DefaultPage = 20
	MaxPage     = 100
)

// BacklinkPage is some of the notes that link to one.
type BacklinkPage struct {
	Total     int        `json:"total"`
	Backlinks []Backlink `json:"backlinks"`

	path   string
	offset int
}

// Backlinks gives one page of the notes that link to a file. A limit of 0
// means DefaultPage, and one above MaxPage means that.
func Backlinks(v *graph.View, pathOrLink string, limit, offset int, o Options) (BacklinkPage, error) {
	if limit < 0 || offset < 0 {
		return BacklinkPage{}, errNegativePage
	}
	file, _, err := lookUp(v, pathOrLink, o)
	if err != nil {
		return BacklinkPage{}, err
	}
	all := v.Backlinks(file.Path)
	page := BacklinkPage{Total: len(all), Backlinks: []Backlink{}, path: o.Absolute(file), offset: offset}
	all = all[min(offset, len(all)):]
	for _, from := range all[:min(cmp.Or(limit, DefaultPage), MaxPage, len(all))] {
		page.Backlinks = append(page.Backlinks, newBacklink(v, from, o, true))
	}
	return page, nil
}

// Compact is the page as the model reads it.
func (p BacklinkPage) Compact() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s to %s\n", counted(p.Total, "note links", "notes link"), printable(p.path))
	for _, backlink := range p.Backlinks {
		text.WriteString(backlink.line(printable(backlink.Path)))
	}
	switch end := p.offset + len(p.Backlinks); {
	case end < p.Total:
		fmt.Fprintf(&text, "These are %d to %d. For more, pass offset %d.\n", p.offset+1, end, end)
	case p.offset > 0 && len(p.Backlinks) == 0:
		fmt.Fprintf(&text, "There are none from offset %d on.\n", p.offset)
	}
	return Defuse(strings.TrimSuffix(text.String(), "\n"))
}
