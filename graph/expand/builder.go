package expand

import (
	"path/filepath"
	"slices"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// style is how a block spells things out.
type style int

const (
	// relativePaths names the vault's folder once, and not in every path.
	relativePaths style = iota
	// absolutePaths is for tools, whose paths go straight to Read.
	absolutePaths
	// pathsOnly is relativePaths with no note's text.
	pathsOnly
)

// footerRoom is kept for the longest line that finish can add.
const footerRoom = len("Left out: 99999999 links, 99999999 backlinks, 99999999 properties.\n")

// builder fills a Context and its block together. All that goes into either is
// paid for from room, which is how the total cap holds.
type builder struct {
	view    *graph.View
	options Options
	style   style
	room    int // UTF-16 units; below 0 if not even the frame fits
	body    strings.Builder
	context *Context

	spelled    map[spelling]bool
	seen       map[target]bool
	listed     map[*note.Note]bool // the notes whose properties are shown
	reached    []target            // the notes and sections shown, for the next depth
	backlinks  backlinkList
	paragraphs map[*note.Note][]note.Span // so that no note is parsed twice
}

func newBuilder(v *graph.View, o Options, s style) *builder {
	b := &builder{
		view:       v,
		paragraphs: map[*note.Note][]note.Span{},
		options:    o,
		style:      s,
		room:       o.Caps.Total - len(opening) - len(closing) - footerRoom,
		context:    &Context{HeadingPath: []string{}, LinkedSummaries: []Linked{}, Backlinks: []Backlink{}},
		spelled:    map[spelling]bool{},
		seen:       map[target]bool{},
		listed:     map[*note.Note]bool{},
	}
	if s != absolutePaths && !b.write("Paths are under "+printable(o.Root)+string(filepath.Separator)+"\n") {
		b.room = -1
	}
	return b
}

// pay takes units from the room, if there are so many.
func (b *builder) pay(units int) bool {
	if units > b.room {
		b.context.Truncated.TotalContext = true
		return false
	}
	b.room -= units
	return true
}

// write adds text to the block, if it fits.
func (b *builder) write(text string) bool {
	if !b.pay(note.Units(text)) {
		return false
	}
	b.body.WriteString(text)
	return true
}

// spell gives a file's path as the block shows it.
func (b *builder) spell(file *graph.File) string {
	if b.style == absolutePaths {
		return printable(b.options.Absolute(file))
	}
	return printable(file.DiskPath())
}

// about says where a passage is, and lists its note's properties.
func (b *builder) about(file *graph.File, passage note.Span) {
	b.write("Note: " + b.spell(file) + "\n")
	b.addHeadings(file, passage)
	b.addProperties(file)
}

func (b *builder) addHeadings(file *graph.File, passage note.Span) {
	if file.Note == nil {
		return
	}
	path := headingPath(file.Note, passage, min(120, b.room/24))
	if len(path) > 0 && b.write("Under: "+strings.Join(path, " > ")+"\n") {
		b.context.HeadingPath = path
	}
}

func (b *builder) addProperties(file *graph.File) {
	if file.Note == nil {
		return
	}
	b.listed[file.Note] = true
	listed, kept, omitted := fitProperties(file.Note, b.room/8)
	if listed == "" || b.write("Properties: "+listed+"\n") {
		b.context.Frontmatter = kept
	}
	b.context.Truncated.OmittedProperties = omitted
}

// headingPath lists the headings that a passage lies under, outermost first.
func headingPath(n *note.Note, passage note.Span, units int) []string {
	if passage.Contains(n.Body) {
		return nil
	}
	var path []string
	level := int32(7)
	for _, heading := range slices.Backward(n.Headings) {
		if heading.Start <= passage.Start && heading.Level < level {
			level = heading.Level
			title, _ := oneLine(heading.Title.Of(n.Text), units)
			path = append(path, strings.Repeat("#", int(level))+" "+title)
		}
	}
	slices.Reverse(path)
	return path
}

// finish says what was left out, and gives the context with its block.
func (b *builder) finish() *Context {
	c := b.context
	var bodies, omitted []string
	for _, linked := range c.LinkedSummaries {
		if linked.ExpandedText != "" {
			bodies = append(bodies, linked.ExpandedText)
		}
	}
	c.ExpandedText = strings.Join(bodies, "\n\n")
	for _, part := range []struct {
		count     int
		one, many string
	}{
		{c.Truncated.OmittedLinks, "link", "links"},
		{c.Truncated.OmittedBacklinks, "backlink", "backlinks"},
		{c.Truncated.OmittedProperties, "property", "properties"},
	} {
		if part.count > 0 {
			omitted = append(omitted, counted(part.count, part.one, part.many))
		}
	}
	if len(omitted) > 0 {
		b.body.WriteString("Left out: " + strings.Join(omitted, ", ") + ".\n")
	}
	if b.room >= 0 && b.body.Len() > 0 {
		c.block = marked(b.body.String())
	}
	return c
}

// blockIfAny is the block, or "" if the graph had nothing to add.
func (c *Context) blockIfAny() string {
	if len(c.LinkedSummaries)+len(c.Backlinks)+c.Truncated.OmittedLinks+c.Truncated.OmittedBacklinks == 0 {
		return ""
	}
	return c.block
}
