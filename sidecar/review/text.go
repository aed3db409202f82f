package review

import "strings"

const bom = "\ufeff"

// asEdited gives a file's text as the tab shows it, so that line ends and a
// byte order mark never show as changes.
func asEdited(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, bom), "\r\n", "\n")
}

func rejected() outcome { return outcome{blocks: []string{"DIFF_REJECTED"}} }

// accepted gives the reply for the text in the tab, in the form of the proposal
// and not of the note: Claude Code proposes LF for a CRLF note, puts CRLF back
// itself, and takes any other difference for an edit by the user.
func accepted(original, proposed, text string) outcome {
	switch text {
	case asEdited(proposed):
		text = proposed
	case asEdited(original):
		return rejected() // each change was
	default:
		text = strings.ReplaceAll(text, "\r\n", "\n") // pasted from Windows
		if crlf := strings.Count(proposed, "\r\n"); crlf*2 > strings.Count(proposed, "\n") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		if strings.HasPrefix(proposed, bom) {
			text = bom + text
		}
	}
	return outcome{blocks: []string{"FILE_SAVED", text}}
}
