package note

import (
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
)

// waitingBlock is an id whose block is a container that is still open.
type waitingBlock struct {
	owner ast.Node
	id    Span
}

// findBlockID records the ^id that ends a leaf, and reports whether the leaf
// holds nothing else.
func (s *scanner) findBlockID(l *leaf) (alone bool) {
	id, ok := trailingID(s.text, l.span)
	if !ok {
		return false
	}
	alone = id.Start-1 == l.span.Start
	switch parent := l.Parent(); {
	case parent.Kind() == ast.KindListItem:
		s.waiting = append(s.waiting, waitingBlock{parent, id})
	case parent.Kind() == ast.KindBlockquote:
		for parent.Parent().Kind() == ast.KindBlockquote {
			parent = parent.Parent()
		}
		s.waiting = append(s.waiting, waitingBlock{parent, id})
	case !alone:
		s.blocks = append(s.blocks, Block{l.span, id})
	case isTopLevel(l) && s.lastTop.Len() > 0:
		s.blocks = append(s.blocks, Block{s.lastTop, id})
	}
	return alone
}

// settleBlocks gives the ids that wait for a container their span. Only the
// id that ends a quote counts: parts of a quote cannot be named.
func (s *scanner) settleBlocks(node ast.Node, span Span) {
	for last := len(s.waiting) - 1; last >= 0 && s.waiting[last].owner == node; last-- {
		if id := s.waiting[last].id; node.Kind() == ast.KindListItem || id.End == span.End {
			s.blocks = append(s.blocks, Block{span, id})
		}
		s.waiting = s.waiting[:last]
	}
}

func trailingID(text string, block Span) (Span, bool) {
	start := block.End
	for start > block.Start && (isAlphanumeric(text[start-1]) || text[start-1] == '-') {
		start--
	}
	before, ok := strings.CutSuffix(text[block.Start:start], "^")
	last, _ := utf8.DecodeLastRuneInString(before)
	apart := before == "" || isSpace(last) || strings.HasSuffix(before, "]]") || endsInQuoteMarker(before)
	return Span{start, block.End}, ok && apart && start < block.End
}

func isAlphanumeric(c byte) bool { return isDigit(c) || isLetter(c) }
func isLetter(c byte) bool       { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
