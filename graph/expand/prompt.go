package expand

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// Prompt gives the block for the wikilinks and embeds typed in a prompt, or ""
// if it has none.
func Prompt(v *graph.View, typed string, o Options) string {
	if !strings.Contains(typed, "[[") {
		return ""
	}
	n := note.Parse(asProse(typed))
	links := slices.DeleteFunc(slices.Clone(n.Links), func(link note.Link) bool { return !meantAsLink(v, n, link) })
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

// lineStart matches what may stand before a line's text: indentation, and the markers of a quote or a list.
var lineStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?`)
})

// hiding matches a wikilink, as group 1, or else a sign that opens math, a
// comment, HTML, an address or a footnote.
var hiding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\[\[(?:\[?[^\[\n])*?\]\])|[$%<(^]`)
})

// asProse rewrites a prompt so that only fenced and inline code hide a link from
// the parser. A prompt is no note: its tags, indentation and prices are plain words.
func asProse(typed string) string {
	var prose strings.Builder
	for line := range strings.Lines(plainLines(typed)) {
		line = line[len(lineStart().FindString(line)):]
		if line != "\n" && !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
			prose.WriteString("x ") // a line that starts with a word opens no block
		}
		prose.WriteString(line)
	}
	return hiding().ReplaceAllString(prose.String(), "$1 ")
}
