package note

import (
	"net/url"
	"strings"
	"unicode/utf8"
)

// wikiDest finds the destination in text[start:end], the inside of a wikilink.
func wikiDest(text string, start, end int) Span {
	dest := trimmed(text, start, end)
	if pipe := strings.IndexByte(dest.Of(text), '|'); pipe > 0 {
		dest = trimmed(text, int(dest.Start), int(dest.Start)+pipe)
	}
	if strings.HasSuffix(dest.Of(text), `\`) {
		return trimmed(text, int(dest.Start), int(dest.End)-1)
	}
	return dest
}

// wikilinkAt reads the wikilink whose first bracket is text[at].
func wikilinkAt(text string, at int) (Link, bool) {
	if !strings.HasPrefix(text[at:], "[[") {
		return Link{}, false
	}
	for i := at + 2; i+1 < len(text); i++ {
		switch c := text[i]; {
		case c == '\n', c == '\r', c == '[' && text[i+1] == '[':
			return Link{}, false
		case c == ']' && text[i+1] == ']':
			dest := wikiDest(text, at+2, i)
			return Link{Span: SpanOf(at, i+2), Dest: dest}, dest.Len() > 0
		}
	}
	return Link{}, false
}

// maxParens bounds the nesting in a destination, and with it the cost of a
// line full of unfinished links.
const maxParens = 32

// destinationAt reads `(destination "title")` from text[at], the parenthesis.
func destinationAt(text string, at int) (dest Span, end int, ok bool) {
	i := skipBlanks(text, at+1)
	if strings.HasPrefix(text[i:], "<") {
		if end = indexUnescaped(text, i+1, "<>\n\r"); end < 0 || text[end] != '>' {
			return Span{}, 0, false
		}
		dest, end = SpanOf(i+1, end), end+1
	} else {
		end = bareDestinationEnd(text, i)
		dest = SpanOf(i, end)
	}
	if i = skipBlanks(text, end); i > end && i < len(text) {
		i = skipBlanks(text, titleEnd(text, i))
	}
	return dest, i + 1, strings.HasPrefix(text[i:], ")")
}

func bareDestinationEnd(text string, i int) int {
	for depth := 0; i < len(text) && text[i] > ' ' && depth <= maxParens; i++ {
		switch {
		case isEscape(text, i):
			i++
		case text[i] == '(':
			depth++
		case text[i] == ')':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return i
}

// titleEnd returns the end of the link title at text[at], or at if there is none.
func titleEnd(text string, at int) int {
	stops := text[at : at+1]
	if stops == "(" {
		stops = "()"
	} else if stops != `"` && stops != "'" {
		return at
	}
	if end := indexUnescaped(text, at+1, stops); end >= 0 && text[end] != '(' {
		return end + 1
	}
	return at
}

// isDefinition reports whether a line is `[label]: destination "title"`, which
// a reader never sees. As in Obsidian, the destination holds no bracket.
func isDefinition(line string) bool {
	if line[0] != '[' {
		return false
	}
	label := indexUnescaped(line, 1, "[]")
	if label <= 1 || !strings.HasPrefix(line[label:], "]:") {
		return false
	}
	start := skipBlanks(line, label+len("]:"))
	end := bareDestinationEnd(line, start)
	rest := skipBlanks(line, end)
	if rest > end && rest < len(line) {
		rest = skipBlanks(line, titleEnd(line, rest))
	}
	return end > start && rest == len(line) && !strings.ContainsAny(line[start:end], "[]")
}

// isInternal reports whether a Markdown destination points into the vault.
func isInternal(dest string) bool {
	if strings.Contains(dest, ":") && !strings.HasPrefix(dest, "./") && !strings.HasPrefix(dest, "../") {
		return false
	}
	decoded, ok := decodeDestination(dest)
	return ok && prepare(decoded) != ""
}

// decodeDestination drops Markdown's backslashes and then does what
// JavaScript's decodeURI does, which leaves reserved characters encoded.
func decodeDestination(dest string) (string, bool) {
	if !strings.ContainsAny(dest, `%\`) {
		return dest, true
	}
	var out strings.Builder
	for i := 0; i < len(dest); i++ {
		switch {
		case isEscape(dest, i):
			i++
			out.WriteByte(dest[i])
		case dest[i] == '%':
			code := dest[i:min(i+3, len(dest))]
			char, err := url.PathUnescape(code)
			if err != nil {
				return dest, false
			}
			if strings.Contains("#$&+,/:;=?@", char) {
				char = code
			}
			out.WriteString(char)
			i += 2
		default:
			out.WriteByte(dest[i])
		}
	}
	return out.String(), utf8.ValidString(out.String())
}

func isEscape(text string, i int) bool {
	return text[i] == '\\' && i+1 < len(text) && isPunctuation(rune(text[i+1]))
}

// isPunctuation reports whether r is ASCII punctuation.
func isPunctuation(r rune) bool {
	return '!' <= r && r <= '/' || ':' <= r && r <= '@' || '[' <= r && r <= '`' || '{' <= r && r <= '~'
}

// indexUnescaped returns the offset of the first of chars in text[from:] that
// no backslash escapes, or -1.
func indexUnescaped(text string, from int, chars string) int {
	for i := from; i < len(text); i++ {
		if isEscape(text, i) {
			i++
		} else if strings.IndexByte(chars, text[i]) >= 0 {
			return i
		}
	}
	return -1
}

func skipBlanks(text string, i int) int {
	for i < len(text) && isBlank(text[i]) {
		i++
	}
	return i
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }
