package diagnose

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

func (c *Checker) checkSubpath(found *findings, link note.Link, to *graph.File, subpath string) {
	isBlock := strings.HasPrefix(subpath, "#^") || strings.HasPrefix(subpath, "#[^")
	// Other files have subpaths of their own, such as a PDF's #page=2 or a drawing's #^area=x.
	if to.Note == nil || !graph.IsMarkdown(to.Path) || isBlock && strings.Contains(subpath, "=") || c.has(to.Note, subpath) {
		return
	}
	code, kind, suggest := UnresolvedHeading, "heading", c.headingRemedy
	if isBlock {
		code, kind, suggest = UnresolvedBlock, "block", c.blockRemedy
	}
	found.add(code, link.Span, to.Path+strings.ToLower(subpath), func() string {
		if c.shared.Private(to) {
			return fmt.Sprintf(`The linked note has no %s "%s". Add it, or change the link.`, kind, shown(subpath[1:]))
		}
		return fmt.Sprintf(`%s has no %s "%s". %s`, shown(to.DiskPath()), kind, shown(subpath[1:]), suggest(to.Note, subpath))
	})
}

// has reports whether a subpath names a part of a note. Find reads through the
// note's headings, so a note with many gets a set of them.
func (c *Checker) has(n *note.Note, subpath string) bool {
	part := subpath[1:]
	if len(n.Headings)+len(n.Blocks) < 50 || part == "" || strings.ContainsAny(part, "#[") {
		// Most links spell their heading exactly, which spares normalising them all.
		if slices.ContainsFunc(n.Headings, func(h note.Heading) bool { return h.Title.Of(n.Text) == part }) && !strings.Contains(part, "#") {
			return true
		}
		_, found := n.Find(subpath)
		return found
	}
	cached, known := c.anchors.Load(n)
	if !known {
		cached, _ = c.anchors.LoadOrStore(n, anchorSet(n))
	}
	anchors := cached.(map[string]bool)
	return anchors[strings.ToLower(part)] || anchors[note.HeadingKey(part)]
}

func anchorSet(n *note.Note) map[string]bool {
	anchors := map[string]bool{}
	for _, heading := range n.Headings {
		anchors[note.HeadingKey(heading.Title.Of(n.Text))] = true
	}
	for _, block := range n.Blocks {
		anchors["^"+strings.ToLower(block.ID.Of(n.Text))] = true
	}
	return anchors
}

func (c *Checker) headingRemedy(n *note.Note, subpath string) string {
	if !c.spend(len(n.Headings) * distanceEffort) {
		return "Add it, or change the link."
	}
	titles := make([]string, len(n.Headings))
	for i, heading := range n.Headings {
		titles[i] = linkable(heading.Title.Of(n.Text))
	}
	return choiceRemedy(subpath[strings.LastIndexByte(strings.TrimRight(subpath, "#"), '#')+1:], titles, "Add it, or link to the note alone.")
}

func (c *Checker) blockRemedy(n *note.Note, subpath string) string {
	const add = "End a paragraph there with that id, or change the link."
	if strings.HasPrefix(subpath, "#[^") || !c.spend(len(n.Blocks)*distanceEffort) {
		return "Add it, or change the link."
	}
	ids := make([]string, len(n.Blocks))
	for i, block := range n.Blocks {
		ids[i] = "^" + block.ID.Of(n.Text)
	}
	return choiceRemedy(subpath[1:], ids, add)
}

// linkable drops from a heading what would end a link to it. Matching ignores those characters.
func linkable(title string) string {
	return strings.Join(strings.FieldsFunc(title, func(r rune) bool { return strings.ContainsRune("#|^[]\\ ", r) }), " ")
}

// choiceRemedy suggests the choice that is nearest to what was written, or else lists a few.
func choiceRemedy(written string, choices []string, ifNone string) string {
	if len(choices) == 0 {
		return ifNone
	}
	want := fold(written)
	best, least := "", math.MaxInt
	for _, choice := range choices {
		have := fold(choice)
		distance, near := typoDistance(want, have)
		// A heading is more often lengthened or shortened than misspelled.
		near = near || min(len(want), len(have)) >= 4 && (strings.Contains(have, want) || strings.Contains(want, have))
		if near && distance < least {
			best, least = choice, distance
		}
	}
	if best != "" {
		return `Did you mean "#` + shown(best) + `"?`
	}
	var listed []string
	for _, choice := range choices[:min(len(choices), 4)] {
		listed = append(listed, `"#`+shown(choice)+`"`)
	}
	if rest := len(choices) - len(listed); rest > 0 {
		listed = append(listed, fmt.Sprintf("and %d more", rest))
	}
	return "Add it, or use one that it has: " + strings.Join(listed, ", ") + "."
}
