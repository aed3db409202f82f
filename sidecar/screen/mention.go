package screen

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A mention is a place in a line where a file's name could end. Names hold
// spaces, so where it starts is known only from the file that fits it best.
type mention struct {
	upTo            string // the line up to that place, with slashes
	private, public fit
}

// A fit is how much of a file's path a mention spells.
type fit struct {
	length int
	here   bool // and from the shell's folder that leads to the file
}

func (f fit) beats(other fit) bool {
	return f.length > other.length || f.length == other.length && f.here && !other.here
}

// addMentions finds the ends of whatever looks like a name with an extension.
func (o *output) addMentions(text string) (mentions []*mention) {
	text = norm.NFC.String(strings.ReplaceAll(text, `\`, "/"))
	for end := 0; ; {
		dot := strings.IndexByte(text[end:], '.')
		if dot < 0 {
			return mentions
		}
		start := end + dot + 1
		for end = start; end < len(text) && isExtensionByte(text[end]); {
			end++
		}
		if end > start {
			m := &mention{upTo: text[:end]}
			key := lastWord(m.upTo)
			o.mentions[key], mentions = append(o.mentions[key], m), append(mentions, m)
		}
	}
}

func isExtensionByte(b byte) bool { return b < utf8.RuneSelf && isLetterOrDigit(rune(b)) }

// lastWord gives "plan.md" for "Work/Old plan.md": the part that every way to
// spell the path shares.
func lastWord(path string) string {
	stem := path[:max(0, strings.LastIndexByte(path, '.'))]
	return path[len(strings.TrimRightFunc(stem, isLetterOrDigit)):]
}

func (o *output) mayName(path string) bool { return len(o.mentions[lastWord(path)]) > 0 }

// compareName notes how well a file fits each mention.
func (o *output) compareName(path string, private bool) {
	if !o.mayName(path) {
		return
	}
	absolute := slashed(filepath.Join(o.root, path))
	fromShell, _ := filepath.Rel(slashed(o.folder), absolute)
	fromShell = filepath.ToSlash(fromShell)
	for _, m := range o.mentions[lastWord(path)] {
		spelled := spelling(m.upTo, absolute, path)
		if spelled == "" {
			continue
		}
		best := &m.public
		if private {
			best = &m.private
		}
		here := len(spelled) >= len(strings.TrimLeft(fromShell, "./")) && strings.HasSuffix(m.upTo, fromShell)
		if f := (fit{len(spelled), here}); f.beats(*best) {
			*best = f
		}
	}
}

// dropInnocentMentions follows the private files, and spares the public ones
// the mentions that they need not explain.
func (o *output) dropInnocentMentions() {
	for word, mentions := range o.mentions {
		if o.mentions[word] = slices.DeleteFunc(mentions, func(m *mention) bool { return m.private.length == 0 }); !o.mayName(word) {
			delete(o.mentions, word)
		}
	}
}

func slashed(path string) string { return norm.NFC.String(filepath.ToSlash(path)) }

// spelling gives the longest run of a path's last parts that ends the text, or
// "" if that is the end of some other name or path.
func spelling(text, absolute, inVault string) string {
	spelled := absolute
	for !strings.HasSuffix(text, spelled) {
		_, rest, more := strings.Cut(spelled, "/")
		if !more {
			return ""
		}
		spelled = rest
	}
	before := text[:len(text)-len(spelled)]
	if folder, inFolder := strings.CutSuffix(before, "/"); inFolder {
		switch folder[len(strings.TrimRightFunc(folder, isNameRune)):] {
		case ".", "..", "...", "a", "b": // the last three are git's
			return spelled
		}
		// The vault may be reached through a symlink, or be a copy.
		if len(spelled) >= len(inVault) && strings.Contains(spelled, "/") {
			return spelled
		}
		return ""
	}
	if last, _ := utf8.DecodeLastRuneInString(before); isNameRune(last) {
		return ""
	}
	return spelled
}

func isNameRune(r rune) bool { return isLetterOrDigit(r) || strings.ContainsRune("._-", r) }

// isPrivate decides a mention. A name such as README.md may also be that of a
// file in the shell's folder, outside the vault.
func (o *output) isPrivate(m *mention) bool {
	if !m.private.beats(m.public) {
		return false
	}
	if m.private.here {
		return true
	}
	_, err := os.Lstat(filepath.Join(o.folder, m.upTo[len(m.upTo)-m.private.length:]))
	return err != nil
}
