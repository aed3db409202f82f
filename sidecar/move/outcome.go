package move

import (
	"fmt"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/expand"
)

// maxListed is how many changed notes an agent is told of by name.
const maxListed = 50

// Outcome is what a request did, or in a dry run would do. Its paths are absolute.
type Outcome struct {
	DryRun bool   `json:"dryRun"`
	Path   string `json:"path,omitempty"` // the note whose heading is renamed
	From   string `json:"from"`
	To     string `json:"to"`
	// Already says that From had gone and To was there before the request.
	Already bool `json:"already,omitempty"`
	// Links and Total count the rewritten links and their notes, listed or not.
	Links int       `json:"links"`
	Total int       `json:"total"`
	Notes []Changed `json:"notes"`
	// Doubtful lists the notes with a link that may or may not be right after a
	// plain mv, and was left.
	Doubtful []string `json:"doubtful,omitempty"`
	// Private counts the changed notes that are not listed because they are private.
	Private int `json:"private,omitempty"`
	// MadePublic counts the notes that the move takes out of a private place.
	MadePublic int `json:"madePublic,omitempty"`
	// Unread counts the notes whose links are not known, and so not mended.
	Unread int `json:"unread,omitempty"`
}

// Changed is a note with rewritten links, at its place after the move.
type Changed struct {
	Path  string `json:"path"`
	Links int    `json:"links"`
}

func (p *plan) summarize(in Request, absolute func(string) string) {
	o := &p.result
	o.DryRun, o.Notes = in.DryRun, []Changed{}
	for _, edit := range p.edits {
		if edit.Doubtful && !p.hides(edit.Path) && (!in.ForAgent || len(o.Doubtful) < maxListed) {
			o.Doubtful = append(o.Doubtful, absolute(edit.Path))
		}
		if edit.Links == 0 {
			continue
		}
		o.Links += edit.Links
		o.Total++
		path := edit.Path
		if len(p.moved) > 0 {
			path = p.move.Of(path)
		}
		if p.hides(edit.Path) {
			o.Private++
		} else if !in.ForAgent || len(o.Notes) < maxListed {
			o.Notes = append(o.Notes, Changed{absolute(path), edit.Links})
		}
	}
	for file := range p.view.Whole().Files() {
		if file.Note == nil && graph.HasText(file.Path) {
			o.Unread++
		}
	}
}

// Text says the outcome in a few lines. show gives each path as it is printed.
func (o Outcome) Text(show func(string) string) string {
	verb := func(done, planned string) string {
		if o.DryRun {
			return planned
		}
		return done
	}
	var lines []string
	say := func(format string, arguments ...any) { lines = append(lines, fmt.Sprintf(format, arguments...)) }
	switch {
	case o.Path != "" && o.Already:
		say("%s has no heading %q and has %q, so only links can be mended.", show(o.Path), o.From, o.To)
	case o.Path != "":
		say("%s %q to %q in %s.", verb("Renamed", "Would rename"), o.From, o.To, show(o.Path))
	case o.Already:
		say("%s is not there and %s is, so only links can be mended.", show(o.From), show(o.To))
	default:
		say("%s %s to %s.", verb("Moved", "Would move"), show(o.From), show(o.To))
	}
	if o.Already && o.Links == 0 {
		say("Nothing %s changed: no link is known to need it. If you expected a change, check the old name.", verb("was", "would be"))
	} else {
		say("%s %s in %s.", verb("Rewrote", "Would rewrite"), expand.Count(o.Links, "link"), expand.Count(o.Total, "note"))
	}
	for _, changed := range o.Notes {
		say("  %s: %d", show(changed.Path), changed.Links)
	}
	if more := o.Total - o.Private - len(o.Notes); more > 0 {
		say("  %d more", more)
	}
	if o.Private > 0 {
		say("  %s, not named", expand.Count(o.Private, "private note"))
	}
	for _, path := range o.Doubtful {
		say("Check %s: a link in it is right if it was mended after the move, or if both its ends moved together, and wrong if not.", show(path))
	}
	if o.MadePublic > 0 {
		say("%s %s public: no private glob or deny rule covers the new place.", verb("This made", "This would make"), expand.Count(o.MadePublic, "private file"))
	}
	if o.Unread > 0 {
		say("Links in %s that could not be read are not mended; `vaultlink status` names them.", expand.Count(o.Unread, "note"))
	}
	return strings.Join(lines, "\n")
}
