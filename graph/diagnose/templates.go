package diagnose

import (
	"slices"
	"sort"
	"strings"

	"vaultlink/graph/note"
)

// hasPlaceholder reports whether a template will fill in some of the text.
func hasPlaceholder(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "<%") || strings.Contains(text, "${")
}

// withoutTemplateCode drops the findings inside Templater's <% %>, which is JavaScript.
func withoutTemplateCode(n *note.Note, found []Finding) []Finding {
	var code []note.Span
	for at := 0; len(found) > 0; {
		before, rest, _ := strings.Cut(n.Text[at:], "<%")
		inside, _, closed := strings.Cut(rest, "%>")
		if !closed {
			break
		}
		start := at + len(before)
		at = start + len("<%") + len(inside) + len("%>")
		code = append(code, note.SpanOf(start, at))
	}
	return slices.DeleteFunc(found, func(f Finding) bool {
		i := sort.Search(len(code), func(i int) bool { return code[i].End > f.Span.Start })
		return i < len(code) && code[i].Contains(f.Span)
	})
}
