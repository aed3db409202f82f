package screen

import (
	"slices"
	"strings"
	"unicode"
)

// The sizes in bytes of the shortest edge, and of the shortest that is a plain
// word. A shorter one would be part of too many innocent lines.
const (
	minEdge = 8
	minWord = 12
)

// edges are the private notes' first and last lines. Obsidian ends a note with
// no line break, so `cat` runs its last line together with the next one's first.
type edges struct {
	firsts, lasts tally
	sizes         map[[minEdge]byte][]int // by how they start
}

func newEdges() edges {
	return edges{newTally(), newTally(), map[[minEdge]byte][]int{}}
}

func (e edges) add(note string, by int32) {
	first, _, _ := strings.Cut(note, "\n")
	e.addTo(e.firsts, first, by)
	e.addTo(e.lasts, note[strings.LastIndexByte(note, '\n')+1:], by)
}

func (e edges) addTo(kind tally, text string, by int32) {
	if text = trim(text); len(text) < minEdge || !strings.ContainsFunc(text, isLetterOrDigit) || isShortWord(text) {
		return
	}
	kind.add(text, by)
	if key := startOf(text); !slices.Contains(e.sizes[key], len(text)) {
		e.sizes[key] = append(e.sizes[key], len(text))
	}
}

func isShortWord(text string) bool {
	return len(text) < minWord && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.Is(unicode.Latin, r) })
}

func startOf(text string) (start [minEdge]byte) {
	copy(start[:], text)
	return start
}

// in gives the edges that a line holds where `cat` could have put them.
func (e edges) in(line string) (found []string) {
	for rest := trim(line); len(rest) >= minEdge; rest = rest[1:] {
		for _, size := range e.sizes[startOf(rest)] {
			if size <= len(rest) && e.lasts.has(rest[:size]) || size == len(rest) && e.firsts.has(rest) {
				found = append(found, rest[:size])
			}
		}
	}
	return found
}

// compareEdges follows the private notes. Each edge that it finds becomes one
// more reading of its line, which the public notes may still explain.
func (o *output) compareEdges(e edges) {
	for _, lines := range o.texts {
		for i := range lines {
			if len(e.sizes) == 0 || len(lines[i].readings) == 0 || lines[i].readings[0].private {
				continue
			}
			for _, edge := range e.in(lines[i].plain) {
				lines[i].edges = append(lines[i].edges, o.readingOf(edge))
				o.compareText(edge, true)
			}
		}
	}
}
