// Package damage finds the links that a change to a vault broke, and says how
// to mend them. Its cost follows the links to the changed files.
package damage

import (
	"slices"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// Kind is how links were broken.
type Kind int

// The kinds of break.
const (
	Deleted    Kind = iota // the file is gone
	Moved                  // the file is now at New
	Redirected             // the links now lead to the file New, or with no New nowhere
	Stranded               // the links are relative, and their note moved to New
	BothMoved              // the file is now at New, and the links are relative and moved too
	Heading                // the heading is gone; New is its likely new text
	Block                  // the block id or footnote is gone
	Namesake               // the links now lead to another heading of the same text
)

// A Cause is one reason for which links broke.
type Cause struct {
	Kind    Kind
	Target  string // the file that the links led to
	Subpath string // of a Heading or Block
	New     string
}

// A Break is the links that broke for one cause.
type Break struct {
	Cause
	Links []graph.Ref // by path and position
}

// A Report is all that a change broke.
type Report struct {
	Breaks  []Break // those with most links first
	Private int     // the broken links that are in or to private notes
}

// IfWritten reports what writing the text to a note would break.
func IfWritten(v *graph.View, path, text string) Report {
	written := graph.NewFile(path, text, graph.Stamp{})
	return Between(v, v.Whole().With([]*graph.File{written}, nil).View(v.Private))
}

// Between reports the links that worked before, are still written the same, and
// now lead nowhere or elsewhere. Links from a note to itself are left out.
func Between(before, after *graph.View) Report { return BetweenWith(before, after, nil) }

// BetweenWith is Between, where moves have come in between.
func BetweenWith(before, after *graph.View, carried Carried) Report {
	changes := after.Whole().ChangesSince(before.Whole())
	c := newComparison(before, after, changes)
	c.judgeCarried(carried)
	for _, change := range changes {
		if !mayBreakLinks(change) {
			continue
		}
		for ref := range after.Whole().LinksNamed(change.Path) {
			// An edit can break only the links with a subpath.
			if _, subpath := ref.From.Note.Target(ref.Link); subpath != "" || change.Before == nil || change.After == nil {
				c.judge(ref)
			}
		}
		if _, moved := c.movedFrom[change.Path]; moved && change.After.Note != nil {
			for _, link := range change.After.Note.Links {
				c.judge(graph.Ref{From: change.After, Link: link})
			}
		}
	}
	return c.report()
}

// Links counts all the broken links.
func (r Report) Links() int {
	links := r.Private
	for _, b := range r.Breaks {
		links += len(b.Links)
	}
	return links
}

func mayBreakLinks(c graph.Change) bool {
	if c.Before == nil || c.After == nil {
		return true
	}
	was, now := c.Before.Note, c.After.Note
	if was == nil || now == nil || was.Text == now.Text {
		return false
	}
	// Most edits keep all that a subpath can name, which spares a hub's many links.
	sameBlock := func(a, b note.Block) bool { return a.ID.Of(was.Text) == b.ID.Of(now.Text) }
	mayHaveFootnotes := strings.Contains(was.Text, "[^")
	return mayHaveFootnotes || !SameHeadings(was, now) || !slices.EqualFunc(was.Blocks, now.Blocks, sameBlock)
}

// SameHeadings says whether an edit has kept a note's headings.
func SameHeadings(was, now *note.Note) bool {
	return slices.EqualFunc(was.Headings, now.Headings, func(a, b note.Heading) bool {
		return a.Level == b.Level && a.Title.Of(was.Text) == b.Title.Of(now.Text)
	})
}
