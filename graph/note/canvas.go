package note

import (
	"encoding/json"
	"iter"
	"strings"
)

// ParseCanvas finds the links of a canvas: its file cards, its groups'
// backgrounds, and the links in its text cards. Broken JSON has none.
func ParseCanvas(text string) *Note {
	n := &Note{Text: text, cardSubpaths: map[int32]Span{}}
	whole := SpanOf(textStart(text), len(text))
	if !json.Valid([]byte(whole.Of(text))) {
		return n
	}
	for key, cards := range jsonMembers(text, whole) {
		if key == "nodes" {
			for _, card := range jsonMembers(text, cards) {
				n.addCard(stringFields(text, card))
			}
		}
	}
	return n
}

func (n *Note) addCard(card map[string]literal) {
	switch card["type"].text {
	case "text":
		for _, link := range Parse(card["text"].text).Links {
			if !link.InProperty {
				n.Links = append(n.Links, card["text"].place(link))
			}
		}
	case "file":
		n.addFileLink(card["file"])
		if subpath := card["subpath"]; strings.HasPrefix(subpath.text, "#") {
			n.cardSubpaths[card["file"].start] = subpath.span(SpanOf(0, len(subpath.text)))
		}
	case "group":
		n.addFileLink(card["background"])
	}
}

func (n *Note) addFileLink(path literal) {
	if whole := SpanOf(0, len(path.text)); whole.Len() > 0 {
		n.Links = append(n.Links, path.place(Link{Span: whole, Dest: whole, Syntax: CanvasFile, Embed: true}))
	}
}

// stringFields returns the strings of a JSON object.
func stringFields(text string, object Span) map[string]literal {
	fields := map[string]literal{}
	for key, value := range jsonMembers(text, object) {
		if text[value.Start] == '"' {
			fields[key] = DoubleQuoted.decode(text, Span{value.Start + 1, value.End - 1})
		}
	}
	return fields
}

// jsonMembers yields where each value of an object or array is written, with
// its key if it has one.
func jsonMembers(text string, within Span) iter.Seq2[string, Span] {
	return func(yield func(string, Span) bool) {
		decoder := json.NewDecoder(strings.NewReader(within.Of(text)))
		opening, _ := decoder.Token()
		for decoder.More() {
			var key string
			if opening == json.Delim('{') {
				token, _ := decoder.Token()
				key, _ = token.(string)
			}
			var value json.RawMessage
			if decoder.Decode(&value) != nil {
				return
			}
			end := int(within.Start) + int(decoder.InputOffset())
			if !yield(key, SpanOf(end-len(value), end)) {
				return
			}
		}
	}
}
