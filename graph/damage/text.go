package damage

import (
	"cmp"
	"fmt"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/expand"
	"vaultlink/graph/note"
)

const (
	maxBreaks   = 10  // in a report's text
	maxExamples = 5   // links shown for one break
	maxQuoted   = 160 // UTF-16 units of a path, heading or link
	maxText     = 8000
)

// Text is the report for a model, or "" if nothing broke.
func (r Report) Text() string {
	total := r.Links()
	if total == 0 {
		return ""
	}
	for limit := maxBreaks; ; limit-- {
		text := fmt.Sprintf("vaultlink: your changes broke %s in the vault. Mend them, or tell the user.\n- %s",
			expand.Count(total, "link"), strings.Join(r.Lines(limit), "\n- "))
		if note.Units(text) <= maxText {
			return text
		}
	}
}

// Summary is the report with a count alone, or "" if nothing broke.
func (r Report) Summary() string {
	if r.Links() == 0 {
		return ""
	}
	return fmt.Sprintf("vaultlink: your earlier changes broke %s in the vault. `vaultlink check` lists those that lead nowhere; "+
		"`vaultlink changes` lists the changes. Mend them, or tell the user.", expand.Count(r.Links(), "link"))
}

// Lines gives a line for each of at most limit breaks, then the counts of the rest.
func (r Report) Lines(limit int) []string { return r.lines(limit, Break.String) }

// Warnings is Lines without the remedies, which speak to a model.
func (r Report) Warnings(limit int) []string { return r.lines(limit, Break.warning) }

func (r Report) lines(limit int, line func(Break) string) (lines []string) {
	shown := min(limit, maxBreaks, len(r.Breaks))
	for _, b := range r.Breaks[:shown] {
		lines = append(lines, line(b))
	}
	if rest := r.Breaks[shown:]; len(rest) > 0 {
		links := 0
		for _, b := range rest {
			links += len(b.Links)
		}
		lines = append(lines, fmt.Sprintf("Not shown: %s, of %s. `vaultlink check` lists the links that lead nowhere.",
			expand.Count(len(rest), "more break"), expand.Count(links, "link")))
	}
	if r.Private > 0 {
		lines = append(lines, fmt.Sprintf("%s in or to private notes broke; only the user can see which.", expand.Count(r.Private, "link")))
	}
	return lines
}

// String says what happened, which links broke, and how to mend them.
func (b Break) String() string {
	_, remedy := b.words()
	return b.warning() + " " + remedy + "."
}

func (b Break) warning() string {
	notes := 0
	var examples []string
	for i, ref := range b.Links {
		if i == 0 || ref.From != b.Links[i-1].From {
			notes++
		}
		if i < maxExamples {
			examples = append(examples, example(ref))
		}
	}
	if rest := len(b.Links) - len(examples); rest > 0 {
		examples = append(examples, fmt.Sprintf("and %d more", rest))
	}
	what, _ := b.words()
	return fmt.Sprintf("%s, which breaks %s in %s: %s.", what, expand.Count(len(b.Links), "link"), expand.Count(notes, "note"), strings.Join(examples, ", "))
}

func (c Cause) words() (what, remedy string) {
	target, name, next := oneLine(c.Target), oneLine(strings.TrimPrefix(c.Subpath, "#")), oneLine(c.New)
	switch {
	case c.Kind == Deleted:
		return target + " is gone", "Restore it, or change those links; if you renamed it, moveNote does that"
	case c.Kind == Moved, c.Kind == Stranded:
		return target + " moved to " + next, "Update those links; moveNote, from the old path to the new, does that"
	case c.Kind == BothMoved:
		return target + " moved to " + next + ", and notes that link to it moved too", "Edit those links, since moveNote mends one move at a time"
	case c.Kind == Redirected:
		return "Links to " + target + " now lead to " + cmp.Or(next, "no file"), "Write the full path in those links, or restore the file if it is gone"
	case c.Kind == Namesake:
		return `Links to "` + name + `" in ` + target + " now lead to another heading of that text", "Edit those links to name the heading that they meant"
	case c.Kind == Block:
		return "The block " + name + " is gone from " + target, "Put the id back, or change those links"
	case c.New != "":
		return `The heading "` + name + `" in ` + target + ` is now "` + next + `"`, "Update those links; renameHeading, from the old heading to the new, does that"
	}
	return `The heading "` + name + `" is gone from ` + target, "Restore the heading, or change those links"
}

func example(ref graph.Ref) string {
	text := ref.From.Note.Text
	line := note.NewMapper(text).Line(int(ref.Link.Start)) + 1
	return fmt.Sprintf("%s:%d %s", oneLine(ref.From.DiskPath()), line, oneLine(ref.Link.Of(text)))
}

// oneLine keeps a user's text from posing as a line of the report, or as the
// end of the block that the agent wraps it in.
func oneLine(text string) string {
	if clipped := note.Clip(text, maxQuoted); clipped != text {
		text = clipped + "…"
	}
	return expand.Defuse(strings.NewReplacer("\n", " ", "\r", " ").Replace(text))
}
