package expand

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"vaultlink/graph/note"
)

// summary is the first paragraph of prose in a span, then the properties that
// fit, unless the block has them already.
func (b *builder) summary(n *note.Note, span note.Span) (summary string, cut bool) {
	units := b.options.Caps.Summary
	summary, cut = oneLine(b.firstProse(n, span, 8*units+1000), units)
	if cut || b.listed[n] {
		return summary, cut
	}
	b.listed[n] = true
	if listed, _, _ := fitProperties(n, units-note.Units(summary)-len(" {}")); listed != "" {
		summary = strings.TrimSpace(summary + " {" + listed + "}")
	}
	return summary, false
}

// firstProse reads at most so many units of each paragraph. A callout is an
// aside, so it serves only if it calls itself a summary or there is nothing else.
func (b *builder) firstProse(n *note.Note, span note.Span, units int) string {
	var aside string
	if b.paragraphs[n] == nil {
		b.paragraphs[n] = n.Outline().Paragraphs
	}
	paragraphs := note.Overlapping(b.paragraphs[n], span)
	for _, paragraph := range paragraphs[:min(len(paragraphs), maxVisited)] {
		text := withoutMarkup(note.Clip(n.Visible(paragraph), units))
		kind, rest, _ := strings.Cut(text, "]")
		isCallout := strings.HasPrefix(kind, "[!")
		if isCallout {
			text = strings.TrimLeft(rest, "+- \n")
		}
		switch kind = strings.ToLower(kind); {
		case !hasWords(text):
		case !isCallout, kind == "[!summary", kind == "[!abstract", kind == "[!tldr":
			return text
		default:
			aside = cmp.Or(aside, text)
		}
	}
	return aside
}

// address matches an image, or a link to the web, whose text is group 1.
var address = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`!\[[^\[\]]*\]\([^()]*\)|\[([^\[\]]*)\]\(https?:[^()]*\)`)
})

// withoutMarkup strips a paragraph of quote markers, addresses and its block id.
func withoutMarkup(paragraph string) string {
	if strings.Contains(paragraph, "](") {
		paragraph = address().ReplaceAllString(paragraph, "$1")
	}
	lines := strings.Split(plainLines(paragraph), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimLeft(line, "> \t")
	}
	return withoutBlockID(strings.TrimSpace(strings.Join(lines, "\n")))
}

// notWords matches what says nothing by itself: embeds, tags, HTML tags,
// template code, inline code and a task's box.
var notWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`!\[\[.*?\]\]|#[^\s#<]+|</?[a-z].*?>|(?s:<%.*?%>)|\{\{.*?\}\}|` + "`[^`]*`" + `|^\[.\]`)
})

func hasWords(text string) bool {
	// Most paragraphs start with a word, and are spared the pattern.
	return strings.IndexFunc(text, unicode.IsLetter) == 0 ||
		strings.ContainsFunc(notWords().ReplaceAllString(text, ""), unicode.IsLetter)
}
