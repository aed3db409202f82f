package note

import "strings"

// readHTML passes over a comment, a tag or an autolink.
func (in *inline) readHTML(at int) int {
	end := -1
	if !strings.HasPrefix(in.text[at:], "<!--") {
		end = htmlTagEnd(in.text, at)
	} else if !in.noHTMLComment {
		end = in.after(at+len("<!"), "-->")
		in.noHTMLComment = end < 0
	}
	if end < 0 {
		return at + 1
	}
	return in.skip(&in.outline.HTML, at, end)
}

// htmlTagEnd returns the end of the tag that starts at text[at], or -1.
// Brackets count only in a quoted value, so `a <b [[c]] > d` holds no tag.
func htmlTagEnd(text string, at int) int {
	name := strings.TrimPrefix(text[at+1:], "/")
	if name == "" || !isLetter(name[0]) {
		return -1
	}
	var quote byte
	for i := at + 1; i < len(text) && text[i] != '<'; i++ {
		switch c := text[i]; {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '>':
			return i + 1
		case (c == '"' || c == '\'') && text[i-1] == '=':
			quote = c
		case c == '[', c == '$', c == '`', c == '#' && isBlank(text[i-1]):
			return -1
		}
	}
	return -1
}
