package note

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// openFence opens a block of code or of math.
func (s *scanner) openFence(l *leafState, _ ast.Node) bool {
	line := l.span.Of(s.text)
	length := runLength(line, 0)
	l.kind, l.fence = code, line[:length]
	if line[0] == '$' {
		l.kind = math
		return length >= 2 && !strings.Contains(line[length:], "$")
	}
	return opensCode(line)
}

// opensCode is for a line that starts with a backtick or a tilde.
func opensCode(line string) bool {
	length := runLength(line, 0)
	return length >= 3 && (line[0] == '~' || !strings.Contains(line[length:], "`"))
}

func (s *scanner) continueFence(l *leaf, span Span, reader text.Reader) parser.State {
	line := trimmed(s.text, int(span.Start), int(span.End)).Of(s.text)
	if line != "" {
		l.span.End = span.End
	}
	closes := l.kind == math && strings.HasSuffix(line, l.fence) ||
		l.kind == code && strings.HasPrefix(line, l.fence) && runLength(line, 0) == len(line) && indentOf(reader) < 4
	reader.AdvanceToEOL()
	if closes {
		l.fence = ""
		return parser.Close
	}
	return parser.Continue | parser.NoChildren
}

func indentOf(reader text.Reader) int {
	line, _ := reader.PeekLine()
	width, _ := util.IndentWidth(line, reader.LineOffset())
	return width
}
