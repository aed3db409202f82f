package note

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// maxDepth bounds the nesting of lists and quotes, since each line is read once
// for each level. Deeper markers are read as text, so their links still count.
const maxDepth = 32

// stock reports the blocks of a goldmark parser to the scanner.
type stock struct {
	parser.BlockParser
	s *scanner
}

// Close replaces the parser's own, which only prepares for rendering.
func (p stock) Close(node ast.Node, _ text.Reader, _ parser.Context) {
	s := p.s
	start := min(s.base+node.Pos(), len(s.text))
	span := SpanOf(start, int(s.lastEnd))
	if span.End <= span.Start {
		span = s.restOfLine(span.Start)
	}
	switch node := node.(type) {
	case *ast.CodeBlock:
		span = s.through(start, node.Value.Segments())
		s.record(&s.outline.Code, span)
	case *ast.HTMLBlock:
		span = s.through(start, node.Value.Segments())
		s.record(&s.outline.HTML, span)
	case *item:
		s.spareItems = append(s.spareItems, node)
	case *comment:
		span = s.closeComment(node, span)
	case *footnote:
		if s.outlining {
			s.outline.footnotes = append(s.outline.footnotes, Block{span, node.id})
		}
	}
	s.closed(node, span)
}

func (s *scanner) through(start int, lines []text.Segment) Span {
	return trimmed(s.text, start, max(start, s.base+lines[len(lines)-1].Stop))
}

// container keeps a parser of blocks that hold blocks within maxDepth.
type container struct{ stock }

func (p container) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if depth > maxDepth {
		return nil, parser.NoChildren
	}
	return p.stock.Open(parent, reader, pc)
}

// ownNode and ownParser hold what goldmark demands and nothing here varies.
type (
	ownNode   struct{ ast.BaseBlock }
	ownParser struct{}
)

func (*ownNode) Kind() ast.NodeKind                           { return ast.KindThematicBreak }
func (*ownNode) Dump([]byte) *ast.NodeDump                    { return nil }
func (ownParser) Close(ast.Node, text.Reader, parser.Context) {}
func (ownParser) CanInterruptParagraph() bool                 { return true }
func (ownParser) CanAcceptIndentedLine() bool                 { return false }

// comment is a %% comment that starts a line and does not end on it.
type comment struct {
	ownNode
	// The closing line, on either side of the %%.
	before, after Span
}

type commentParser struct {
	ownParser
	s *scanner
}

func (commentParser) Trigger() []byte { return []byte{'%'} }

func (p commentParser) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if !opensComment(p.s.line(reader).Of(p.s.text)) {
		return nil, parser.NoChildren
	}
	reader.Advance(pc.BlockOffset() + len("%%"))
	node := &comment{}
	node.Init(node)
	return node, parser.HasChildren
}

func opensComment(line string) bool {
	rest, ok := strings.CutPrefix(line, "%%")
	return ok && !strings.Contains(rest, "%%")
}

func (p commentParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line := p.s.line(reader)
	at := int32(strings.Index(line.Of(p.s.text), "%%"))
	if at < 0 {
		return parser.Continue | parser.HasChildren
	}
	c := node.(*comment)
	c.before, c.after = Span{line.Start, line.Start + at}, Span{line.Start + at + 2, line.End}
	reader.AdvanceToEOL()
	return parser.Close
}

func (s *scanner) closeComment(c *comment, span Span) Span {
	span.End = max(span.End, c.after.Start)
	s.comments = append(s.comments, span)
	s.scanInline(c.before)
	s.scanInline(c.after)
	if rest := trimmed(s.text, int(c.after.Start), int(c.after.End)); rest.Len() > 0 {
		s.record(&s.outline.Paragraphs, rest)
	}
	return span
}

// footnote is a definition, `[^id]: text`, with the indented lines after it.
type footnote struct {
	ownNode
	id Span
}

type footnoteParser struct {
	ownParser
	s *scanner
}

func (footnoteParser) Trigger() []byte { return []byte{'['} }

func (p footnoteParser) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	span := p.s.line(reader)
	line := span.Of(p.s.text)
	if !strings.HasPrefix(line, "[^") {
		return nil, parser.NoChildren
	}
	end := strings.IndexAny(line, "] \t")
	if end <= len("[^") || !strings.HasPrefix(line[end:], "]:") {
		return nil, parser.NoChildren
	}
	reader.Advance(pc.BlockOffset() + skipBlanks(line, end+len("]:")))
	node := &footnote{id: Span{span.Start + 2, span.Start + int32(end)}}
	node.Init(node)
	return node, parser.HasChildren
}

func (footnoteParser) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	return continueIndented(reader, 4)
}
