package expand

import (
	"regexp"
	"sort"
	"strings"
	"sync"
	"unicode"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// reader takes excerpts from notes. It parses each note's outline at most once.
type reader struct {
	view     *graph.View
	outlines map[*note.Note]note.Outline
}

func newReader(v *graph.View) reader { return reader{v, map[*note.Note]note.Outline{}} }

func (r reader) outline(n *note.Note) note.Outline {
	outline, known := r.outlines[n]
	if !known {
		outline = n.Outline()
		r.outlines[n] = outline
	}
	return outline
}

// whyUnquotable says why a file is only named. It is "" for an ordinary note.
func whyUnquotable(file *graph.File) string {
	switch {
	case !graph.HasText(file.Path):
		return "attachment"
	case file.Note == nil:
		return "not read"
	case !graph.IsMarkdown(file.Path):
		return "canvas"
	case strings.HasSuffix(file.Path, ".excalidraw.md"),
		strings.Contains(file.Note.Frontmatter.Of(file.Note.Text), "excalidraw-plugin:"):
		return "drawing"
	}
	return ""
}

// overlapping gives those of some ordered spans that overlap another.
func overlapping(spans []note.Span, with note.Span) []note.Span {
	first := sort.Search(len(spans), func(i int) bool { return spans[i].End > with.Start })
	end := sort.Search(len(spans), func(i int) bool { return spans[i].Start >= with.End })
	return spans[first:max(first, end)]
}

// visible gives a span's text without its %% comments %%.
func (r reader) visible(n *note.Note, span note.Span) string {
	if _, known := r.outlines[n]; !known && !strings.Contains(n.Text[:min(int(span.End)+1, len(n.Text))], "%%") {
		return span.Of(n.Text)
	}
	var text strings.Builder
	for _, comment := range overlapping(r.outline(n).Comments, span) {
		text.WriteString(n.Text[span.Start:max(span.Start, comment.Start)])
		span.Start = min(max(span.Start, comment.End), span.End)
	}
	return text.String() + span.Of(n.Text)
}

// content is what an embed of the span shows.
func (r reader) content(n *note.Note, span note.Span) string {
	var text strings.Builder
	blanks := 0
	for line := range strings.Lines(plainLines(r.visible(n, span))) {
		if blanks++; strings.TrimSpace(line) != "" {
			blanks = 0
		}
		if blanks == 0 || blanks == 1 && text.Len() > 0 {
			text.WriteString(line)
		}
	}
	return strings.TrimRightFunc(text.String(), unicode.IsSpace)
}

// summary is the first paragraph of prose in a span, then the properties that fit.
func (r reader) summary(n *note.Note, span note.Span, units int) (summary string, cut bool) {
	for _, paragraph := range overlapping(r.outline(n).Paragraphs, span) {
		if text := prose(note.Clip(r.visible(n, paragraph), 8*units+1000)); text != "" {
			summary, cut = oneLine(text, units)
			break
		}
	}
	if cut {
		return summary, cut
	}
	if listed, _, _ := fitProperties(n, units-note.Units(summary)-len(" {}")); listed != "" {
		summary = strings.TrimSpace(summary + " {" + listed + "}")
	}
	return summary, false
}

// notProse matches what a paragraph can hold that says nothing by itself:
// embeds, tags, HTML tags, template code, inline queries and a callout's kind.
var notProse = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`!\[\[.*?\]\]|!\[.*?\]\(.*?\)|(?:^|\s)#[^\s#]+|</?[a-z].*?>|(?s:<%.*?%>)|\{\{.*?\}\}|` + "`[^`]*`" + `|^\[!.*|^\[.\]`)
})

// prose strips a paragraph of its quote markers and block id. It gives "" if no words are left.
func prose(paragraph string) string {
	lines := strings.Split(plainLines(paragraph), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimLeft(line, "> \t")
	}
	text := withoutBlockID(strings.TrimSpace(strings.Join(lines, "\n")))
	// Most paragraphs start with a word, and are spared the pattern.
	if strings.IndexFunc(text, unicode.IsLetter) != 0 && !strings.ContainsFunc(notProse().ReplaceAllString(text, ""), unicode.IsLetter) {
		return ""
	}
	return text
}

func withoutBlockID(text string) string {
	rest := strings.TrimRightFunc(text, func(r rune) bool {
		return r == '-' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
	})
	before, found := strings.CutSuffix(rest, "^")
	if trimmed := strings.TrimRight(before, " \t\n"); found && rest != text && (trimmed != before || before == "") {
		return trimmed
	}
	return text
}
