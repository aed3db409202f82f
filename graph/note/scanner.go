package note

import (
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// scanner reads the body of one note. Goldmark decides where blocks begin and
// end; each block is examined as it closes and then dropped, so no tree of the
// note is ever held.
type scanner struct {
	parser  parser.Parser
	context parser.Context
	options []parser.ParseOption
	// Only two leaves are open at a time, so a few nodes serve in turn.
	leaves     [3]leaf
	spareItems []*item

	noteState
	links    []Link
	headings []Heading
	blocks   []Block
	tags     []Span
	comments []Span
	brackets []bracket
}

// noteState is the part of a scanner that starts from zero for each note.
type noteState struct {
	text      string
	base      int // the offset in text at which goldmark's source starts
	outlining bool
	outline   Outline

	leavesUsed    int
	lastEnd       int32 // where the last closed block ends
	lastTop       Span  // the last closed top-level block
	lastBullet    byte  // of that block, if it is a list
	waiting       []waitingBlock
	fenceLeftOpen bool
}

var scanners sync.Pool

func scan(text string, body Span, outlining bool) *scanner {
	s, ok := scanners.Get().(*scanner)
	if !ok {
		s = newScanner()
	}
	s.noteState = noteState{text: text, base: int(body.Start), outlining: outlining}
	s.parser.ParseStringSource(withPlainLineEnds(body.Of(text)), s.options...)
	slices.SortFunc(s.links, func(a, b Link) int { return byStart(a.Span, b.Span) })
	slices.SortFunc(s.blocks, func(a, b Block) int { return byStart(a.ID, b.ID) })
	slices.SortFunc(s.tags, byStart)
	slices.SortFunc(s.comments, byStart)
	s.markCommentedLinks()
	return s
}

func (s *scanner) release() {
	s.noteState = noteState{}
	s.links, s.headings, s.blocks = s.links[:0], s.headings[:0], s.blocks[:0]
	s.tags, s.comments = s.tags[:0], s.comments[:0]
	// Goldmark keeps offsets in the context, which would mislead it in the next note.
	for key := range parser.ContextKeyMax + 1 {
		s.context.Set(key, nil)
	}
	scanners.Put(s)
}

func newScanner() *scanner {
	s := &scanner{context: parser.NewContext()}
	s.options = []parser.ParseOption{parser.WithContext(s.context)}
	var ranked []util.PrioritizedValue[parser.BlockParser]
	for rank, p := range []parser.BlockParser{
		leafParser{s, "-=", s.openUnderline},
		stock{parser.NewThematicBreakParser(), s},
		container{stock{itemParser{s: s}, s}},
		stock{parser.NewCodeBlockParser(), s},
		leafParser{s, "#", s.openHeading},
		leafParser{s, "`~$", s.openFence},
		container{stock{parser.NewBlockquoteParser(), s}},
		container{stock{commentParser{s: s}, s}},
		container{stock{footnoteParser{s: s}, s}},
		stock{parser.NewHTMLBlockParser(), s},
		leafParser{s, "", s.openParagraph},
	} {
		ranked = append(ranked, util.Prioritized(p, rank))
	}
	s.parser = parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(ranked...))
	return s
}

// withPlainLineEnds makes every line end in LF, and moves no byte.
func withPlainLineEnds(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", " \n"), "\r", "\n")
}

func (s *scanner) markCommentedLinks() {
	comments := s.comments
	for i := range s.links {
		link := &s.links[i]
		for len(comments) > 0 && comments[0].End <= link.Start {
			comments = comments[1:]
		}
		link.InComment = len(comments) > 0 && comments[0].Contains(link.Span)
	}
}

// record adds a span to a list of the outline, if one is being made.
func (s *scanner) record(list *[]Span, span Span) {
	if s.outlining {
		*list = append(*list, span)
	}
}

// closed is told of every block, children first.
func (s *scanner) closed(node ast.Node, span Span) {
	s.lastEnd = span.End
	s.settleBlocks(node, span)
	if isTopLevel(node) {
		var bullet byte
		if item, ok := node.(*item); ok {
			if bullet = item.bullet; bullet == s.lastBullet {
				span.Start = s.lastTop.Start
			}
		}
		s.lastTop, s.lastBullet = span, bullet
	}
	node.Parent().RemoveChild(node)
}

func isTopLevel(node ast.Node) bool { return node.Parent().Kind() == ast.KindDocument }
