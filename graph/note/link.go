package note

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Syntax is the way a link is written.
type Syntax uint8

// The ways to write a link.
const (
	Wiki       Syntax = iota // [[Note]]
	Markdown                 // [text](Note.md)
	CanvasFile               // a canvas's file card or group background
)

// Link is a link or an embed that points into the vault.
type Link struct {
	Span
	// Dest is the destination as written, path#subpath, with no alias, title or <>.
	Dest   Span
	Syntax Syntax
	// Quoting is the kind of YAML or JSON string that the link stands in.
	Quoting    Quoting
	Embed      bool
	InProperty bool
	InComment  bool
}

// Destination returns the link's path and subpath as one decoded string.
func (n *Note) Destination(l Link) string {
	path, subpath := n.Target(l)
	return path + subpath
}

// Target returns the decoded path of a link, and its subpath, which is empty
// or starts with #.
func (n *Note) Target(l Link) (path, subpath string) {
	dest := l.Quoting.Decode(l.Dest.Of(n.Text))
	switch l.Syntax {
	case Markdown:
		dest, _ = decodeDestination(dest)
	case CanvasFile:
		return norm.NFC.String(dest), l.Quoting.Decode(n.cardSubpaths[l.Start].Of(n.Text))
	}
	return cutSubpath(prepare(dest))
}

// Spelling returns where the two parts of Target are written. They make up
// Dest, except in a canvas's file card, whose subpath is a field of its own.
func (n *Note) Spelling(l Link) (path, subpath Span) {
	if span, ok := n.cardSubpaths[l.Start]; ok {
		return l.Dest, span
	}
	dest, cut := l.Quoting.decode(n.Text, l.Dest), l.Dest.End
	if hash := strings.IndexByte(dest.text, '#'); hash >= 0 && l.Syntax != CanvasFile {
		if l.Syntax == Markdown && strings.HasSuffix(dest.text[:hash], `\`) {
			hash--
		}
		cut = dest.offset(int32(hash))
	}
	return Span{l.Dest.Start, cut}, Span{cut, l.Dest.End}
}

// Split is Target for the inside of a wikilink, such as `Note#Heading|alias`.
func Split(linkText string) (path, subpath string) {
	return cutSubpath(prepare(wikiDest(linkText, 0, len(linkText)).Of(linkText)))
}

func cutSubpath(dest string) (path, subpath string) {
	if i := strings.IndexByte(dest, '#'); i >= 0 {
		return dest[:i], dest[i:]
	}
	return dest, ""
}

func prepare(dest string) string {
	if !isASCII(dest) {
		dest = norm.NFC.String(strings.ReplaceAll(dest, "\u00a0", " "))
	}
	return trimmed(dest, 0, len(dest)).Of(dest)
}

// isSpace is white space as JavaScript trims it.
func isSpace(r rune) bool { return unicode.IsSpace(r) && r != 0x85 || r == 0xfeff }
