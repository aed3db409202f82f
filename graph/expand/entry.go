package expand

import (
	"fmt"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// maxLinkText bounds a link's text, which is whatever the writer typed.
const maxLinkText = 200

// target is what an entry shows. Links with the same target collapse.
type target struct {
	file  *graph.File
	span  note.Span
	name  string // of what is missing or private
	embed bool
}

// entry is one link on its way into the block.
type entry struct {
	Linked
	target
	link     note.Link
	subpath  string
	quotable bool    // the target is a note whose text may be shown
	content  excerpt // all that an embed would show
	head     string  // the entry's first line
	text     string  // the whole entry
	squeezed bool    // the room cut the embed, before its own cap did
}

// cost is what an entry takes from the room. The least cost bounds the number
// of entries, and so the time and the size of the JSON.
func (e *entry) cost() int { return max(note.Units(e.text), 40) }

// follow finds what a link leads to. It gives nil if that was met already.
func (b *builder) follow(q queue, link note.Link) *entry {
	path, subpath := q.note.Target(link)
	found := b.view.Resolve(q.from, path)
	e := &entry{link: link, subpath: subpath}
	e.file, e.Kind, e.Via = found.File, KindLink, q.via
	e.LinkText, _ = oneLine(path+subpath, maxLinkText)
	if link.Embed {
		e.Kind = KindEmbed
	}
	switch {
	case found.Withheld:
		e.name, e.Withheld, e.Remark = strings.ToLower(path), true, "withheld: private"
	case found.Unfollowed:
		e.name, e.Remark = strings.ToLower(path), "in a linked folder that is not read"
	case found.MaybeUnfollowed:
		e.name, e.Remark = strings.ToLower(path), "not found; may be in a linked folder that is not read"
	case e.file == nil:
		e.name, e.Unresolved, e.Remark = strings.ToLower(path), true, "unresolved"
	default:
		e.locate()
	}
	embedded := e.target
	embedded.embed = true
	e.embed = link.Embed && e.quotable
	if b.seen[e.target] || b.seen[embedded] {
		return nil
	}
	return e
}

// locate finds the part of the file that the link names.
func (e *entry) locate() {
	if e.Remark = whyUnquotable(e.file); e.Remark != "" {
		return
	}
	if e.span, e.quotable = e.file.Note.Find(e.subpath); e.quotable {
		return
	}
	// As in Obsidian, such a link opens the note, and such an embed shows nothing.
	e.name, e.Remark = e.subpath, "unresolved: not in that note"
	e.span, e.quotable, e.Unresolved = e.file.Note.Body, !e.link.Embed, e.link.Embed
}

// describe writes an entry's first line, with its summary, and reads an embed's content.
func (b *builder) describe(e *entry) {
	if e.file == nil {
		e.head = "- [[" + e.LinkText + "]] (" + e.Remark + ")\n"
		return
	}
	b.view.Quote(e.file)
	absolute := b.options.Absolute(e.file)
	e.ResolvedPath = &absolute
	e.head = "- " + b.spell(e.file)
	var remarks []string
	if e.subpath != "" {
		subpath, _ := oneLine(e.subpath, maxLinkText)
		remarks = append(remarks, subpath)
		if e.Remark == "" {
			e.head += fmt.Sprintf(":%d", lineAt(e.file.Note, e.span.Start))
		}
	}
	if e.Remark != "" {
		remarks = append(remarks, e.Remark)
	}
	switch {
	case !e.quotable, b.style == pathsOnly:
	case e.embed:
		remarks = append(remarks, "embedded")
		e.content = content(e.file.Note, e.span, b.options.Caps.Embed)
	default:
		e.Summary, e.Truncated = b.summary(e.file.Note, e.span)
	}
	if len(remarks) > 0 {
		e.head += " (" + strings.Join(remarks, ", ") + ")"
	}
	if e.Summary != "" {
		e.head += ": " + e.Summary
	}
	e.head += "\n"
}

// render writes the whole entry, with an embed's content in at most so many units.
func (b *builder) render(e *entry, room int) {
	e.text = e.head
	if e.content.start == "" {
		return
	}
	limit := b.options.Caps.Embed
	e.ExpandedText, e.Truncated = clip(e.content.start, limit)
	need := note.Units(quoted(e.ExpandedText))
	if e.Truncated {
		need += cutRoom
	}
	if e.squeezed = need > room; e.squeezed {
		e.ExpandedText, e.Truncated = clip(e.content.start, min(limit, fitQuoted(e.content.start, room-cutRoom)))
	}
	e.text += quoted(e.ExpandedText)
	if e.Truncated {
		e.text += e.content.cutNotice(e.ExpandedText)
	}
}

// fitQuoted gives how many units of text fit in a room, once quoted.
func fitQuoted(text string, room int) (units int) {
	for line := range strings.Lines(note.Clip(text, room)) {
		room -= len("> ")
		size := note.Units(line)
		if size >= room {
			return units + max(0, room-len("\n"))
		}
		units, room = units+size, room-size
	}
	return units
}
