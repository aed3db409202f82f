package note

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// Quoting is a kind of string in YAML or JSON.
type Quoting uint8

// The kinds of string.
const (
	Unquoted     Quoting = iota
	SingleQuoted         // YAML's '...'
	DoubleQuoted         // YAML's "...", and JSON's
)

// Encode returns s as it must be written inside such a string.
func (q Quoting) Encode(s string) string {
	switch q {
	case SingleQuoted:
		return strings.ReplaceAll(s, "'", "''")
	case DoubleQuoted:
		return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(s)
	}
	return s
}

// Decode returns the value of raw, which is written inside such a string.
func (q Quoting) Decode(raw string) string {
	return q.decode(raw, SpanOf(0, len(raw))).text
}

// literal is the value of a string, with the way back to where it is written.
type literal struct {
	text    string
	quoting Quoting
	start   int32
	offsets []int32 // of each byte of text, and of its end; nil if nothing is escaped
}

func (q Quoting) decode(file string, inside Span) literal {
	raw := inside.Of(file)
	l := literal{text: raw, quoting: q, start: inside.Start}
	if !hasEscape(raw) {
		return l
	}
	var out []byte
	for i := 0; i < len(raw); {
		value, size := q.next(raw[i:])
		out = append(out, value...)
		for range len(value) {
			l.offsets = append(l.offsets, int32(i))
		}
		i += size
	}
	l.text, l.offsets = string(out), append(l.offsets, int32(len(raw)))
	return l
}

// hasEscape is strings.ContainsAny, which is too slow to run on every link.
func hasEscape(raw string) bool {
	for i := range len(raw) {
		if c := raw[i]; c == '\\' || c == '\'' || c == '\r' || c == '\n' {
			return true
		}
	}
	return false
}

// next decodes the first byte or escape of raw.
func (q Quoting) next(raw string) (value string, size int) {
	switch {
	case raw[0] == '\n' || raw[0] == '\r':
		// YAML folds a long string onto several lines.
		return " ", skipBlanks(raw, 0)
	case q == SingleQuoted && strings.HasPrefix(raw, "''"):
		return "'", 2
	case q != DoubleQuoted || raw[0] != '\\' || len(raw) == 1:
		return raw[:1], 1
	case raw[1] == '\n' || raw[1] == '\r':
		return "", skipBlanks(raw, 1)
	}
	if high := codeUnit(raw); utf16.IsSurrogate(high) && utf16.IsSurrogate(codeUnit(raw[6:])) {
		return string(utf16.DecodeRune(high, codeUnit(raw[6:]))), 12
	}
	if r, _, rest, err := strconv.UnquoteChar(raw, '"'); err == nil {
		return string(r), len(raw) - len(rest)
	}
	return raw[1:2], 2
}

// codeUnit reads \uXXXX, or returns 0.
func codeUnit(raw string) rune {
	if len(raw) < 6 || !strings.HasPrefix(raw, `\u`) {
		return 0
	}
	unit, _ := strconv.ParseUint(raw[2:6], 16, 16)
	return rune(unit)
}

// place turns a link in the string's value into a link in the file.
func (l literal) place(link Link) Link {
	link.Span, link.Dest, link.Quoting = l.span(link.Span), l.span(link.Dest), l.quoting
	return link
}

func (l literal) span(s Span) Span { return Span{l.offset(s.Start), l.offset(s.End)} }

func (l literal) offset(i int32) int32 {
	if l.offsets != nil {
		i = l.offsets[i]
	}
	return l.start + i
}

// spells reports whether value is written at text[at], and where it ends.
func (q Quoting) spells(text string, at int, value string) (end int, ok bool) {
	for value != "" && at < len(text) {
		next, size := q.next(text[at:])
		if value, ok = strings.CutPrefix(value, next); !ok {
			return 0, false
		}
		at += size
	}
	return at, value == ""
}
