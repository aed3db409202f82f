// Package expand gathers the part of the graph that an agent needs beside a
// passage, a note or a prompt, and renders it as text of a bounded size. It
// reads through a graph.View only, so it cannot quote a private note.
package expand

import (
	"path/filepath"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// Caps bound a context. Backlinks is a count; the rest are UTF-16 units.
type Caps struct{ Embed, Summary, Backlinks, Total int }

// Options are what every answer depends on besides the graph.
type Options struct {
	// Root is the vault's absolute path.
	Root string
	Caps Caps
}

// Absolute spells a file's path as the disk does: on Linux another Unicode form names another file.
func (o Options) Absolute(file *graph.File) string {
	return filepath.Join(o.Root, filepath.FromSlash(file.DiskPath()))
}

// Context is the graph around a passage. Its fields hold just what its block
// shows, so the same caps bound both.
type Context struct {
	HeadingPath []string       `json:"headingPath"`
	Frontmatter map[string]any `json:"frontmatter"`
	// ExpandedText is the embeds' bodies, joined by a blank line.
	ExpandedText    string     `json:"expandedText"`
	LinkedSummaries []Linked   `json:"linkedSummaries"`
	Backlinks       []Backlink `json:"backlinks"`
	Truncated       Truncated  `json:"truncated"`

	block string
}

// The values of Linked.Kind.
const (
	KindEmbed = "embed"
	KindLink  = "wikilink"
)

// Linked is one link and what it leads to.
type Linked struct {
	LinkText     string  `json:"linkText"`
	ResolvedPath *string `json:"resolvedPath"`
	Kind         string  `json:"kind"`
	ExpandedText string  `json:"expandedText,omitempty"`
	Summary      string  `json:"summary,omitempty"`
	Truncated    bool    `json:"truncated"`
	Unresolved   bool    `json:"unresolved"`
	// Withheld marks a link to a private note.
	Withheld bool `json:"withheld,omitempty"`
	// Remark says why there is less to show than usual.
	Remark string `json:"remark,omitempty"`
	// Via is the note that holds the link, beyond depth 1.
	Via string `json:"via,omitempty"`
}

// Backlink is a note that links to the one in hand.
type Backlink struct {
	Path string `json:"path"`
	Name string `json:"name"`
	// Line counts from 1. It is 0 in a canvas.
	Line int `json:"line"`
	// Text is the sentence around the link.
	Text string `json:"text"`
}

// Truncated says what the caps left out.
type Truncated struct {
	ExpandedText      bool `json:"expandedText"`
	TotalContext      bool `json:"totalContext"`
	Backlinks         bool `json:"backlinks"`
	OmittedLinks      int  `json:"omittedLinks"`
	OmittedBacklinks  int  `json:"omittedBacklinks"`
	OmittedProperties int  `json:"omittedProperties"`
}

// Block is the context as the model reads it: marked as no part of the note,
// and within Caps.Total. It is empty if there was no room for it.
func (c *Context) Block() string {
	if c == nil {
		return ""
	}
	return c.block
}

// Around gives the context of a passage, or of the whole note when the passage
// covers it. It gives nil for a missing or private note.
func Around(v *graph.View, path string, selected note.Span, o Options) *Context {
	file := v.Read(path)
	if file == nil {
		return nil
	}
	b := newBuilder(v, o, relativePaths)
	b.about(file, selected)
	b.reserveBacklinks(file, b.room/8)
	inside, outside := splitLinks(file, selected)
	if outside.count == 0 {
		b.addLinks("Links:", inside)
	} else {
		b.addLinks("Links in the selection:", inside)
	}
	b.addBacklinks()
	b.addLinks("The note's other links, nearest first:", outside)
	return b.finish()
}

// selectionLimit is where Claude Code cuts a selection's text.
const selectionLimit = 20000

// Follow gives the text to send for a selection: its own, then the block, which
// shrinks so that the CLI never cuts it. The selection comes first: one that
// leaves no room goes without a block.
func Follow(v *graph.View, path string, selected note.Span, text string, o Options) (sent string, c *Context) {
	const gap = "\n\n"
	o.Caps.Total = min(o.Caps.Total, selectionLimit-note.Units(text)-len(gap))
	c = Around(v, path, selected, o)
	if c.Block() == "" {
		return Defuse(text), c
	}
	return Defuse(text) + gap + c.Block(), c
}
