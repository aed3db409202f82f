package note

import (
	"iter"
	"strings"
)

// inline reads the text of one paragraph, heading or table cell in one pass.
// Each search for a closing delimiter remembers a failure, which keeps the pass
// linear. Goldmark's own is quadratic in a long paragraph, builds nodes for all
// text, and knows no wikilinks, tags, math or comments.
type inline struct {
	*scanner
	text     string // the note up to the end of what is read
	start    int
	tokenEnd int // where the last construct ended; a tag may start there
	floor    int // the brackets below this index belong to an enclosing pass

	noMath, noHTMLComment bool
	lastTicks             map[int]int // the last run of backticks of each length, once known
}

// bracket is a `[` that waits for its `]`.
type bracket struct {
	at       int32
	embed    bool
	footnote bool
}

var startsConstruct = [256]bool{'\\': true, '`': true, '$': true, '%': true, '<': true, '[': true, ']': true, '#': true, ':': true}

func (s *scanner) scanInline(span Span) {
	if !s.outlining && !mayHoldFacts(span.Of(s.text)) {
		return
	}
	text := s.text[:span.End]
	in := inline{scanner: s, text: text, start: int(span.Start), tokenEnd: int(span.Start), floor: len(s.brackets)}
	for i := in.start; i < len(text); {
		if startsConstruct[text[i]] {
			i = in.read(i)
		} else {
			i++
		}
	}
	s.brackets = s.brackets[:in.floor]
}

// mayHoldFacts reports whether text could hold a link, a tag or a comment.
// Most prose does not, and three IndexBytes are far faster than one pass.
func mayHoldFacts(text string) bool {
	return strings.IndexByte(text, '[') >= 0 || strings.IndexByte(text, '#') >= 0 || strings.IndexByte(text, '%') >= 0
}

// read reads whatever starts at text[i], and returns where to go on.
func (in *inline) read(i int) int {
	switch in.text[i] {
	case '\\':
		if isEscape(in.text, i) {
			return in.token(i + 2)
		}
	case '`':
		return in.readCode(i)
	case '$':
		return in.readMath(i)
	case '%':
		return in.readComment(i)
	case '<':
		return in.readHTML(i)
	case '[':
		return in.openBracket(i)
	case ']':
		return in.closeBracket(i)
	case ':':
		return in.readAddress(i)
	case '#':
		if in.tagMayStart(i) {
			return in.readTag(i)
		}
	}
	return i + 1
}

func (in *inline) token(end int) int {
	in.tokenEnd = end
	return end
}

// skip passes over a construct in which nothing counts.
func (in *inline) skip(list *[]Span, start, end int) int {
	in.record(list, SpanOf(start, end))
	return in.token(end)
}

// follows reports whether text[i] comes after c, and c is no part of a construct.
func (in *inline) follows(i int, c byte) bool { return i > in.tokenEnd && in.text[i-1] == c }

// after returns the offset after the next delimiter in text[from:], or -1.
func (in *inline) after(from int, delimiter string) int {
	if i := strings.Index(in.text[from:], delimiter); i >= 0 {
		return from + i + len(delimiter)
	}
	return -1
}

func (in *inline) readCode(at int) int {
	length := runLength(in.text, at)
	if in.lastTicks != nil && in.lastTicks[length] <= at {
		return at + length
	}
	for start, n := range tickRuns(in.text, at+length) {
		if n == length {
			return in.skip(&in.outline.Code, at, start+n)
		}
	}
	in.lastTicks = map[int]int{}
	for start, n := range tickRuns(in.text, at+length) {
		in.lastTicks[n] = start
	}
	return at + length
}

// tickRuns yields the start and length of each run of backticks in text[from:].
func tickRuns(text string, from int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for {
			i := strings.IndexByte(text[from:], '`')
			if i < 0 {
				return
			}
			length := runLength(text, from+i)
			if !yield(from+i, length) {
				return
			}
			from += i + length
		}
	}
}

// readMath wants no space inside either dollar and no digit after the last,
// so that prices are not math.
func (in *inline) readMath(at int) int {
	text := in.text
	if strings.HasPrefix(text[at:], "$$") {
		if end := in.after(at+2, "$$"); end >= 0 {
			return in.skip(&in.outline.Math, at, end)
		}
		return at + 2
	}
	if in.noMath || at+1 == len(text) || isBlank(text[at+1]) {
		return at + 1
	}
	for i := indexUnescaped(text, at+1, "$"); i >= 0; i = indexUnescaped(text, i+1, "$") {
		if !isBlank(text[i-1]) && (i+1 == len(text) || !isDigit(text[i+1])) {
			return in.skip(&in.outline.Math, at, i+1)
		}
	}
	in.noMath = true
	return at + 1
}

// readAddress passes over a bare web address, whose `$` and `#` are its own.
func (in *inline) readAddress(colon int) int {
	if !strings.HasPrefix(in.text[colon:], "://") || !strings.HasSuffix(strings.TrimSuffix(in.text[:colon], "s"), "http") {
		return colon + 1
	}
	end := colon
	for end < len(in.text) && isVisibleASCII(in.text[end]) && strings.IndexByte("[]<`", in.text[end]) < 0 {
		end++
	}
	return end
}

func (in *inline) readComment(at int) int {
	if !strings.HasPrefix(in.text[at:], "%%") {
		return at + 1
	}
	end := in.after(at+2, "%%")
	if end < 0 {
		return at + 2
	}
	in.comments = append(in.comments, SpanOf(at, end))
	in.scanInline(SpanOf(at+2, end-2))
	return in.token(end)
}

func (in *inline) openBracket(at int) int {
	open := bracket{at: int32(at), embed: in.follows(at, '!'), footnote: in.follows(at, '^')}
	if link, ok := wikilinkAt(in.text, at); ok && !open.footnote {
		in.addLink(link, open)
		return in.token(int(link.End))
	}
	in.brackets = append(in.brackets, open)
	if open.footnote {
		return in.token(at + 1)
	}
	return at + 1
}

func (in *inline) closeBracket(at int) int {
	last := len(in.brackets) - 1
	if last < in.floor {
		return at + 1
	}
	open := in.brackets[last]
	in.brackets = in.brackets[:last]
	if open.footnote || !strings.HasPrefix(in.text[at:], "](") {
		return at + 1
	}
	dest, end, ok := destinationAt(in.text, at+1)
	if !ok {
		return at + 1
	}
	// Only now is it known that the brackets held a run of text of its own.
	if open.embed {
		in.forgetFrom(open.at)
	} else if in.text[open.at+1] == '#' {
		in.readTag(int(open.at) + 1)
	}
	if isInternal(dest.Of(in.text)) {
		in.addLink(Link{Span: Span{open.at, int32(end)}, Dest: dest, Syntax: Markdown}, open)
	}
	return in.token(end)
}

// forgetFrom drops the links and tags in an image's description, which is plain text.
func (in *inline) forgetFrom(at int32) {
	for len(in.links) > 0 && in.links[len(in.links)-1].Start > at {
		in.links = in.links[:len(in.links)-1]
	}
	for len(in.tags) > 0 && in.tags[len(in.tags)-1].Start > at {
		in.tags = in.tags[:len(in.tags)-1]
	}
}

func (in *inline) addLink(link Link, open bracket) {
	if open.embed {
		link.Embed = true
		link.Start--
	}
	in.links = append(in.links, link)
}
