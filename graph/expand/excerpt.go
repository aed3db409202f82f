package expand

import (
	"sort"
	"strings"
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
