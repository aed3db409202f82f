package expand

import (
	"fmt"
	"strings"
	"unicode"

	"vaultlink/graph/note"
)

const ellipsis = "…"

// clip cuts text to so many units, the last of which then marks the cut.
func clip(text string, units int) (clipped string, cut bool) {
	if len(note.Clip(text, units)) == len(text) {
		return text, false
	}
	if units < 1 {
		return "", true
	}
	return strings.TrimRight(note.Clip(text, units-1), " \n") + ellipsis, true
}

// printable keeps a name on its line, with its spaces as they are.
func printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, name)
}

// oneLine joins text into one line of at most so many units.
func oneLine(text string, units int) (line string, cut bool) {
	// Joining only shortens, and this much is enough unless most of it is blank.
	head := note.Clip(text, 4*units+64)
	line = strings.Join(strings.Fields(printable(head)), " ")
	if len(head) < len(text) {
		line += ellipsis
	}
	line, cut = clip(line, units)
	return line, cut || len(head) < len(text)
}

// plainLines ends every line with LF, and drops other control characters but tabs.
func plainLines(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r' || r == '\u2028' || r == '\u2029':
			return '\n'
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// quoted marks each line as another note's, so that none passes for one of ours.
func quoted(text string) string {
	if text == "" {
		return ""
	}
	return "> " + strings.ReplaceAll(text, "\n", "\n> ") + "\n"
}

// Count gives "1 link" or "2 links".
func Count(n int, noun string) string { return counted(n, noun, noun+"s") }

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// lineAt gives the line of an offset, from 1.
func lineAt(n *note.Note, offset int32) int {
	return note.NewMapper(n.Text[:offset]).Lines()
}
