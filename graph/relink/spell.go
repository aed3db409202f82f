package relink

import (
	"strings"

	"vaultlink/graph/note"
)

// Only what would end a Markdown destination is escaped, so that names stay legible.
var (
	bareEscapes  = strings.NewReplacer("%", "%25", `\`, "%5C", "<", "%3C", ">", "%3E", " ", "%20", "(", "%28", ")", "%29", "\t", "%09", "|", "%7C")
	angleEscapes = strings.NewReplacer("%", "%25", `\`, "%5C", "<", "%3C", ">", "%3E", "|", "%7C")
)

// respell writes one part of a link anew. Both texts are split at the separator,
// and a piece that was there before keeps its old spelling, such as its escapes.
func respell(n *note.Note, link note.Link, part note.Span, was, now, separator string) splice {
	spelled := strings.Split(link.Quoting.Decode(part.Of(n.Text)), separator)
	spellings := map[string]string{}
	if old := strings.Split(was, separator); len(old) == len(spelled) {
		for i, piece := range old {
			spellings[piece] = spelled[i]
		}
	}
	pieces := strings.Split(now, separator)
	for i, piece := range pieces {
		if spelling, kept := spellings[piece]; kept {
			pieces[i] = spelling
		} else {
			pieces[i] = escape(n, link, piece)
		}
	}
	return splice{part, link.Quoting.Encode(strings.Join(pieces, separator))}
}

func escape(n *note.Note, link note.Link, piece string) string {
	switch {
	case link.Syntax != note.Markdown:
		return piece
	case n.Text[link.Dest.Start-1] == '<':
		return angleEscapes.Replace(piece)
	}
	return bareEscapes.Replace(piece)
}
