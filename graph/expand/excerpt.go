package expand

import (
	"strings"
	"unicode"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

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

// An excerpt is the start of a text, enough for its cap, and the size of the whole.
type excerpt struct {
	start string
	units int
}

// content is what an embed of the span shows, with single blank lines. Past so
// many units, the text is only counted.
func content(n *note.Note, span note.Span, units int) excerpt {
	var start strings.Builder
	rest, blanks := strings.TrimRightFunc(n.Visible(span), unicode.IsSpace), 0
	for line := range strings.Lines(rest) {
		if units < 0 {
			break
		}
		rest, line = rest[len(line):], plainLines(line)
		if blanks++; strings.TrimSpace(line) != "" {
			blanks = 0
		}
		if blanks == 0 || blanks == 1 && start.Len() > 0 {
			start.WriteString(line)
			units -= note.Units(line)
		}
	}
	return excerpt{start.String(), note.Units(start.String()) + note.Units(rest) - strings.Count(rest, "\r\n")}
}

// cutRoom is kept for the longest line that cutNotice gives.
const cutRoom = len("[cut: 99999999 more characters]\n")

// cutNotice says how much of the text a clip of it lacks.
func (e excerpt) cutNotice(clipped string) string {
	rest := e.units - note.Units(strings.TrimSuffix(clipped, ellipsis))
	return "[cut: " + Count(rest, "more character") + "]\n"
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
