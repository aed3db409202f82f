package note

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
)

// ParseCanvas finds the links of a canvas: its file cards, its groups'
// backgrounds, and the links in its text cards. Broken JSON has none.
func ParseCanvas(text string) *Note {
	n := &Note{Text: text, cardSubpaths: map[int32]Span{}}
	for _, card := range canvasCards(text) {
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
	n.Links = slices.Clip(n.Links)
	return n
}

func (n *Note) addFileLink(path literal) {
	if whole := SpanOf(0, len(path.text)); whole.Len() > 0 {
		n.Links = append(n.Links, path.place(Link{Span: whole, Dest: whole, Syntax: CanvasFile, Embed: true}))
	}
}

// canvasCards returns the string fields of each of a canvas's nodes.
func canvasCards(text string) []map[string]literal {
	var cards []map[string]literal
	start := textStart(text)
	if !json.Valid([]byte(text[start:])) {
		return nil
	}
	for key, nodes := range jsonMembers(text, SpanOf(start, len(text))) {
		if key != "nodes" {
			continue
		}
		for _, node := range jsonMembers(text, nodes) {
			card := map[string]literal{}
			for field, value := range jsonMembers(text, node) {
				if text[value.Start] == '"' {
					card[field] = DoubleQuoted.decode(text, Span{value.Start + 1, value.End - 1})
				}
			}
			cards = append(cards, card)
		}
	}
	return cards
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
