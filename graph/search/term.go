package search

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph/note"
)

// term is a word or a quoted phrase, in each of its spellings.
type term []phrase

// phrase is words with any white space between them, so it may wrap.
type phrase []word

// parseTerms splits a query at white space outside quotes. A quote left open
// runs to the end.
func parseTerms(query string) []term {
	var terms []term
	for i, part := range strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(query), `"`) {
		if quoted := i%2 == 1; !quoted {
			for text := range strings.FieldsSeq(part) {
				terms = append(terms, newTerm(text))
			}
		} else if strings.TrimSpace(part) != "" {
			terms = append(terms, newTerm(part))
		}
	}
	return terms
}

func newTerm(text string) term {
	var t term
	for _, form := range spellings(text) {
		var p phrase
		for text := range strings.FieldsSeq(form) {
			p = append(p, newWord(text))
		}
		t = append(t, p)
	}
	return t
}

// spellings gives text composed and decomposed, with straight and with curly
// apostrophes. Most text has just one, and each costs a pass over the notes.
func spellings(text string) (forms []string) {
	for _, text := range []string{text, strings.ReplaceAll(text, "’", "'"), strings.ReplaceAll(text, "'", "’")} {
		for _, form := range []string{norm.NFC.String(text), norm.NFD.String(text)} {
			if !slices.Contains(forms, form) {
				forms = append(forms, form)
			}
		}
	}
	return forms
}

// index returns an offset of the term in text[from:], or -1.
func (t term) index(text string, from int) int {
	for _, p := range t {
		for at := p[0].index(text, from); at >= 0; at = p[0].index(text, at+1) {
			if p[1:].follows(text[at+len(p[0].text):]) {
				return at
			}
		}
	}
	return -1
}

func (t term) in(text string) bool { return t.index(text, 0) >= 0 }

// indexVisible is index for the part of a note from an offset on, without what is hidden.
func (t term) indexVisible(n *note.Note, from int) int {
	for _, hidden := range n.Hidden {
		if at := t.index(n.Text[:hidden.Start], from); at >= 0 {
			return at
		}
		from = max(from, int(hidden.End))
	}
	return t.index(n.Text, from)
}

func (p phrase) follows(text string) bool {
	for i := range p {
		rest := strings.TrimLeftFunc(text, unicode.IsSpace)
		if len(rest) == len(text) || !p[i].starts(rest) {
			return false
		}
		text = rest[len(p[i].text):]
	}
	return true
}
