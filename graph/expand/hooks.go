package expand

import (
	"slices"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// hookLimit is the most that Claude Code takes from a hook without moving it to a file.
const hookLimit = 10000

// Prompt gives the block for the wikilinks and embeds typed in a prompt, or ""
// if it has none.
func Prompt(v *graph.View, typed string, o Options) string {
	if !strings.Contains(typed, "[[") {
		return ""
	}
	n := note.Parse(typed)
	links := slices.DeleteFunc(slices.Clone(n.Links), func(link note.Link) bool { return !meantAsLink(v, n, link) })
	o.Caps.Total = min(o.Caps.Total, hookLimit)
	b := newBuilder(v, o, relativePaths)
	q := embedsFirst("", n, links)
	q.shared = true
	b.addLinks("Links in the prompt:", q)
	return b.finish().blockIfAny()
}

// meantAsLink tells a wikilink from pasted code such as [[ -f x ]] or [[1, 2], [3, 4]].
func meantAsLink(v *graph.View, n *note.Note, link note.Link) bool {
	_, inner, isWikilink := strings.Cut(link.Of(n.Text), "[[")
	path, _ := n.Target(link)
	if !isWikilink || path == "" {
		return false
	}
	looksLikeCode := strings.HasPrefix(inner, " ") || strings.ContainsAny(path, `[],"$:`)
	return !looksLikeCode || v.Resolve("", path).File != nil
}

// Notice tells, in at most limit units, where a note's links lead and what
// links to it. It is "" if there is nothing to tell.
func Notice(v *graph.View, path string, limit int, o Options) string {
	file := v.Read(path)
	if file == nil {
		return ""
	}
	o.Caps.Total = limit
	b := newBuilder(v, o, pathsOnly)
	b.write("Note: " + b.spell(file) + "\n")
	b.reserveBacklinks(file, b.room/2)
	b.addLinks("Links:", target{file: file}.links())
	b.addBacklinks()
	return b.finish().blockIfAny()
}
