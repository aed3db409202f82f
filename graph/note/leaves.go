package note

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

type leafKind uint8

const (
	paragraph leafKind = iota
	heading
	underline
	definition
	table
	code
	math
)

// leaf is a block that holds no other. These are where Obsidian departs from
// CommonMark (underlines, math, where a table starts, cells beyond its header's),
// so goldmark's own parsers for them are not used.
type leaf struct {
	ownNode
	leafState
}

type leafState struct {
	kind     leafKind
	span     Span
	lastLine Span
	lines    int32
	title    Span   // of a heading
	level    int32  // of a heading
	fence    string // of code or math, until it is closed
}

// Kind tells goldmark which leaves go on lazily, without their container's marker.
func (l *leaf) Kind() ast.NodeKind {
	if l.kind == paragraph {
		return ast.KindParagraph
	}
	return l.ownNode.Kind()
}

// leafParser opens a leaf where open accepts the line and fills in the leaf.
type leafParser struct {
	s       *scanner
	trigger string // the first characters of such a line; empty for a paragraph
	open    func(l *leafState, parent ast.Node) bool
}

func (p leafParser) Trigger() []byte             { return append([]byte(nil), p.trigger...) }
func (p leafParser) CanInterruptParagraph() bool { return p.trigger != "" }
func (p leafParser) CanAcceptIndentedLine() bool { return false }

func (p leafParser) Open(parent ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	s := p.s
	line := s.line(reader)
	l := &s.leaves[s.leavesUsed%len(s.leaves)]
	l.leafState = leafState{span: line, lastLine: line, lines: 1}
	if line.Len() == 0 || !p.open(&l.leafState, parent) {
		return nil, parser.NoChildren
	}
	s.leavesUsed++
	l.Init(l)
	reader.AdvanceToEOL()
	return l, parser.NoChildren
}

func (p leafParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	s, l := p.s, node.(*leaf)
	line := s.line(reader)
	switch {
	case l.kind == code || l.kind == math:
		return s.continueFence(l, line, reader)
	case l.kind == paragraph && line.Len() > 0:
		s.startTable(l, line)
	case l.kind == table && hasCells(line.Of(s.text)):
		s.scanRow(line)
	default:
		return parser.Close
	}
	l.span.End, l.lastLine, l.lines = line.End, line, l.lines+1
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

func (p leafParser) Close(node ast.Node, _ text.Reader, _ parser.Context) {
	s, l := p.s, node.(*leaf)
	switch l.kind {
	case paragraph:
		s.scanInline(l.span)
		alone := s.findBlockID(l)
		if s.outlining && !alone && !inComment(l) {
			s.record(&s.outline.Paragraphs, trimmed(s.text, int(l.span.Start), int(l.span.End)))
		}
	case heading:
		s.scanInline(l.title)
		s.findBlockID(l)
		if isTopLevel(l) {
			s.headings = append(s.headings, Heading{l.span, l.title, l.level})
		}
	case table:
		s.findBlockID(l)
	case code:
		s.record(&s.outline.Code, l.span)
		if l.fence != "" {
			s.fenceLeftOpen = true
			s.record(&s.outline.OpenFences, s.restOfLine(l.span.Start))
		}
	case math:
		s.record(&s.outline.Math, l.span)
	}
	s.closed(l, l.span)
}

// line returns what is left of the reader's line, without indentation or line break.
func (s *scanner) line(reader text.Reader) Span {
	_, segment := reader.Position()
	start, end := s.base+min(segment.Start, segment.Stop), s.base+segment.Stop
	for end > start && (s.text[end-1] == '\n' || s.text[end-1] == '\r') {
		end--
	}
	return SpanOf(skipBlanks(s.text[:end], start), end)
}

func (s *scanner) restOfLine(start int32) Span {
	end, _ := lineAt(s.text, int(start))
	return Span{start, int32(end)}
}

func inComment(node ast.Node) bool {
	for ; node != nil; node = node.Parent() {
		if _, ok := node.(*comment); ok {
			return true
		}
	}
	return false
}

func (s *scanner) openParagraph(l *leafState, parent ast.Node) bool {
	if parent.Kind() == ast.KindDocument && isDefinition(l.span.Of(s.text)) {
		l.kind = definition
	}
	return true
}

// headingLevel is for a line that starts with #. It is 0 if that is no heading.
func headingLevel(line string) int {
	level := runLength(line, 0)
	if level > 6 || level < len(line) && !isBlank(line[level]) {
		return 0
	}
	return level
}

func (s *scanner) openHeading(l *leafState, _ ast.Node) bool {
	line := l.span.Of(s.text)
	level := headingLevel(line)
	if level == 0 {
		return false
	}
	title := strings.TrimRight(line[level:], " \t")
	if open := strings.TrimRight(title, "#"); open != "" && isBlank(open[len(open)-1]) {
		title = open
	}
	start := int(l.span.Start) + level
	l.kind, l.level, l.title = heading, int32(level), trimmed(s.text, start, start+len(title))
	return true
}

// openUnderline turns the line above into a heading. Obsidian wants that line
// to stand alone, and nothing but dashes or equals signs under it.
func (s *scanner) openUnderline(l *leafState, parent ast.Node) bool {
	above, ok := s.context.LastOpenedBlock().Node.(*leaf)
	line := l.span.Of(s.text)
	if !ok || above.kind != paragraph || above.Parent() != parent || above.lines > 1 ||
		runLength(line, 0) < len(line) || s.context.BlockIndent() > 0 {
		return false
	}
	above.kind, above.level = heading, 1
	if line[0] == '-' {
		above.level = 2
	}
	above.title = trimmed(s.text, int(above.span.Start), int(above.span.End))
	above.span.End = l.span.End
	l.kind, l.span = underline, above.span
	return true
}

// runLength counts how often text[at] is repeated from there.
func runLength(text string, at int) int {
	end := at
	for end < len(text) && text[end] == text[at] {
		end++
	}
	return end - at
}
