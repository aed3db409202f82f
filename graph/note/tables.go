package note

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// startTable turns a paragraph into a table if line is the dashes under a
// header. A table cannot interrupt a paragraph, but may follow a callout's title.
func (s *scanner) startTable(l *leaf, line Span) {
	if !isDashRow(line.Of(s.text)) || !hasCells(l.lastLine.Of(s.text)) {
		return
	}
	if l.lines == 2 && l.Parent().Kind() == ast.KindBlockquote && strings.HasPrefix(l.span.Of(s.text), "[!") {
		title := s.restOfLine(l.span.Start)
		s.scanInline(title)
		s.record(&s.outline.Paragraphs, title)
	} else if l.lines != 1 {
		return
	}
	l.kind = table
	s.scanRow(l.lastLine)
}

func hasCells(line string) bool { return len(line) > 1 && strings.Contains(line[1:], "|") }

func isDashRow(line string) bool {
	return !isAlphanumeric(line[0]) && strings.Trim(line, "|-: \t") == "" && hasCells(line) && strings.Contains(line, "-")
}

// scanRow splits a row into cells first, so an unescaped pipe breaks a link.
func (s *scanner) scanRow(row Span) {
	s.record(&s.outline.TableRows, row)
	for start := int(row.Start); start < int(row.End); {
		end := indexUnescaped(s.text[:row.End], start, "|")
		if end < 0 {
			end = int(row.End)
		}
		s.scanInline(SpanOf(start, end))
		start = end + 1
	}
}
