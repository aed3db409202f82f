package diagnose

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"vaultlink/graph/note"
)

// splitLink matches, as group 1, a wikilink with an unescaped pipe. Code and
// escapes match too, so that a link inside them does not.
var splitLink = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("``.*?``|`[^`]*`" + `|\\.|(!?\[\[[^\[\]]*[^\[\]\\]\|[^\[\]]*\]\])`)
})

func checkTables(found *findings) {
	n := found.file.Note
	if !hasStrayBrackets(n) {
		return
	}
	for _, row := range n.Outline().TableRows {
		for _, span := range groupMatches(splitLink(), n, row) {
			written := span.Of(n.Text)
			found.add(TableLinkPipe, span, written, func() string {
				mended := strings.ReplaceAll(strings.ReplaceAll(written, `\|`, "|"), "|", `\|`)
				return "In a table, | ends the cell, so this is no link. Write " + shown(mended) + "."
			})
		}
	}
}

// hasStrayBrackets reports whether some [[ starts no link. Most notes have
// none, and are spared a second parse.
func hasStrayBrackets(n *note.Note) bool {
	brackets := strings.Count(n.Body.Of(n.Text), "[[")
	for _, link := range n.Links {
		if link.Syntax == note.Wiki && !link.InProperty {
			brackets--
		}
	}
	return brackets > 0
}

// groupMatches gives the places within a span where a pattern's group 1 matches.
func groupMatches(pattern *regexp.Regexp, n *note.Note, within note.Span) (spans []note.Span) {
	for _, match := range pattern.FindAllStringSubmatchIndex(within.Of(n.Text), -1) {
		if start := int(within.Start); match[2] >= 0 && !hasPlaceholder(n.Text[start+match[2]:start+match[3]]) {
			spans = append(spans, note.SpanOf(start+match[2], start+match[3]))
		}
	}
	return spans
}

func checkFences(found *findings) {
	n := found.file.Note
	if !n.HasOpenFence {
		return
	}
	for _, opening := range n.Outline().OpenFences {
		line := strings.TrimSpace(opening.Of(n.Text))
		found.add(UnclosedFence, opening, line, func() string {
			fence := line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
			return "This code block is never closed, so the text after it is code too. End it with a line of " + shown(fence) + "."
		})
	}
}

func checkHeadings(found *findings) {
	n := found.file.Note
	seen := make(map[string]bool, len(n.Headings))
	for i, heading := range n.Headings {
		title := heading.Title.Of(n.Text)
		if i > 0 && heading.Level > n.Headings[i-1].Level+1 {
			found.add(HeadingSkip, heading.Span, title, func() string {
				above := int(n.Headings[i-1].Level)
				return fmt.Sprintf("A level %d heading follows one of level %d. Start it with %s.", heading.Level, above, strings.Repeat("#", above+1))
			})
		}
		key := strings.ToLower(title)
		if seen[key] && key != "" {
			found.add(DuplicateHeading, heading.Span, key, func() string {
				return `An earlier heading is also "` + shown(title) + `", and a link to that name opens the first. Rename one.`
			})
		}
		seen[key] = true
	}
}
