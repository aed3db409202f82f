package note

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// item is a list item. A list is just items of one kind in a row, so it needs no node.
type item struct {
	ownNode
	bullet     byte // the marker's last character
	indent     int  // of its content
	afterBlank bool // its latest line was blank
}

func (*item) Kind() ast.NodeKind { return ast.KindListItem }

// itemParser stands in for goldmark's list parsers, which end an item sooner
// than Obsidian does, and whose nodes would be most of a note's garbage.
type itemParser struct {
	ownParser
	s *scanner
}

func (itemParser) Trigger() []byte { return []byte("-+*0123456789") }

func (p itemParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	s := p.s
	line := s.line(reader).Of(s.text)
	marker := listMarker(line)
	if marker == "" {
		return nil, parser.NoChildren
	}
	// A year that starts a line of prose does not start a list.
	if above := pc.LastOpenedBlock().Node; len(marker) > 1 && marker[:len(marker)-1] != "1" && ast.IsParagraph(above) && above.Parent() == parent {
		return nil, parser.NoChildren
	}
	node := s.newItem()
	node.bullet, node.indent, node.afterBlank = marker[len(marker)-1], pc.BlockIndent()+len(marker)+1, false
	if skipBlanks(line, len(marker)) == len(line) {
		reader.AdvanceToEOL()
		return node, parser.NoChildren
	}
	reader.Advance(pc.BlockOffset() + len(marker))
	gap := indentOf(reader)
	if gap > 4 { // the content is indented code
		gap = 1
	}
	node.indent += gap - 1
	return node, continueIndented(reader, gap) &^ parser.Continue
}

// Continue keeps a line that is indented too little, unless it follows a blank
// one or ends the item. CommonMark allows that only in a paragraph; Obsidian also
// in code and math, so a `$$` at the margin hides nothing after its list.
func (p itemParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	it, line := node.(*item), p.s.line(reader).Of(p.s.text)
	state := continueIndented(reader, it.indent)
	if state == parser.Close && !it.afterBlank && !endsItem(line) {
		state = parser.Continue | parser.HasChildren
	}
	it.afterBlank = line == ""
	return state
}

// endsItem reports whether a line starts an item, heading, code block, comment or rule.
func endsItem(line string) bool {
	switch line[0] {
	case '#':
		return headingLevel(line) > 0
	case '`', '~':
		return opensCode(line)
	case '%':
		return opensComment(line)
	case '-', '*', '_':
		if strings.Trim(line, line[:1]+" \t") == "" && strings.Count(line, line[:1]) >= 3 {
			return true
		}
	}
	return listMarker(line) != ""
}

func (s *scanner) newItem() *item {
	if last := len(s.spareItems) - 1; last >= 0 {
		node := s.spareItems[last]
		s.spareItems = s.spareItems[:last]
		return node
	}
	node := &item{}
	node.Init(node)
	return node
}

// listMarker returns the `-` or `12.` that starts a list item, or "".
func listMarker(line string) string {
	digits := 0
	for digits < len(line) && isDigit(line[digits]) {
		digits++
	}
	ends := ".)"
	if digits == 0 {
		ends = "-+*"
	}
	if digits > 9 || digits == len(line) || strings.IndexByte(ends, line[digits]) < 0 || digits+1 < len(line) && !isBlank(line[digits+1]) {
		return ""
	}
	return line[:digits+1]
}

// continueIndented goes on with a block whose lines are blank or indented so far.
func continueIndented(reader text.Reader, indent int) parser.State {
	if line, _ := reader.PeekLine(); util.IsBlank(line) {
		reader.AdvanceToEOL()
	} else if offset, padding := util.IndentPosition(line, reader.LineOffset(), indent); offset >= 0 {
		reader.AdvanceAndSetPadding(offset, padding)
	} else {
		return parser.Close
	}
	return parser.Continue | parser.HasChildren
}
