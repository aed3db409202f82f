package expand

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"vaultlink/graph/note"
)

// sentence gives the words around a link, in at most so many units.
func sentence(n *note.Note, link note.Link, units int) string {
	var before, after string
	switch {
	case link.InComment:
		return ""
	case link.InProperty:
		before = propertyKey(n, link) + ": "
	default:
		before, after = paragraphAround(n, link, 4*units)
		if ends := sentenceEnds(before); len(ends) > 0 {
			before = before[ends[len(ends)-1]:]
		}
		if ends := sentenceEnds(after); len(ends) > 0 {
			after = after[:ends[0]]
		}
		before, after = strings.TrimLeft(before, ">-*+ \t"), withoutBlockID(strings.TrimRight(after, " \n"))
	}
	rest := n.Visible(link.Span) + after
	line, _ := oneLine(lastWords(before, max(units/3, units-note.Units(rest)))+rest, units)
	return line
}

// paragraphAround gives the text on both sides of a link, up to a blank line or so many bytes.
func paragraphAround(n *note.Note, link note.Link, reach int) (before, after string) {
	before = n.Visible(note.SpanOf(max(int(n.Body.Start), int(link.Start)-reach), int(link.Start)))
	before = before[max(0, strings.LastIndex(before, "\n\n")):]
	after, _, _ = strings.Cut(n.Visible(note.SpanOf(int(link.End), min(len(n.Text), int(link.End)+reach))), "\n\n")
	return plainLines(strings.ToValidUTF8(before, "")), plainLines(strings.ToValidUTF8(after, ""))
}

// propertyKey finds the top-level key that a link stands under, with no need to parse the YAML.
func propertyKey(n *note.Note, link note.Link) string {
	for _, line := range slices.Backward(strings.Split(n.Text[n.Frontmatter.Start:link.Start], "\n")) {
		if key, _, found := strings.Cut(line, ":"); found && key != "" && !strings.ContainsAny(key[:1], " \t-#") {
			return key
		}
	}
	return "property"
}

// sentenceEnds gives the offsets at which a sentence of the text ends.
func sentenceEnds(text string) (ends []int) {
	inLink := false
	for i, r := range text {
		next := i + utf8.RuneLen(r)
		rest := text[next:]
		switch r {
		case '[':
			inLink = true
		case ']':
			inLink = false
		case '\n':
			// A line that goes on in lower case was only wrapped.
			if inLink = false; !startsLower(strings.TrimLeft(rest, " \t")) || strings.HasSuffix(text[:i], "\n") {
				ends = append(ends, next)
			}
		case '。', '！', '？':
			if !inLink {
				ends = append(ends, next)
			}
		case '.', '!', '?':
			if !inLink && strings.HasPrefix(rest, " ") && !startsLower(rest[1:]) {
				ends = append(ends, next)
			}
		}
	}
	return ends
}

func startsLower(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(r)
}

// lastWords cuts text to so many units from its end.
func lastWords(text string, units int) string {
	excess := note.Units(text) - units
	if excess <= 0 {
		return text
	}
	return ellipsis + text[len(note.Clip(text, excess+2)):]
}
