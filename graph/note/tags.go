package note

import (
	"strings"
	"unicode/utf8"
)

// Tags returns the note's tags as written, without the #: those of its
// properties, then those of its body. Each is listed once, ignoring case.
func (n *Note) Tags() []string {
	var tags []string
	seen := map[string]bool{}
	add := func(tag string) {
		if lower := strings.ToLower(tag); !seen[lower] {
			seen[lower] = true
			tags = append(tags, tag)
		}
	}
	for _, tag := range n.PropertyTags() {
		add(tag)
	}
	for _, span := range n.BodyTags {
		add(span.Of(n.Text))
	}
	return tags
}

// PropertyTags returns the tags in the property `tags`, without any #.
func (n *Note) PropertyTags() []string {
	var tags []string
	for _, tag := range n.listProperty("tags") {
		if tag = strings.TrimPrefix(tag, "#"); tag != "" && !strings.ContainsFunc(tag, isSpace) {
			tags = append(tags, tag)
		}
	}
	return tags
}

// Aliases returns the note's other names.
func (n *Note) Aliases() []string { return n.listProperty("aliases") }

// AliasSource returns a part of the frontmatter outside which no alias is
// written. Unlike Aliases, it parses no YAML.
func (n *Note) AliasSource() string { return n.sourceOf("aliases") }

// sourceOf returns the frontmatter from the first line that mentions a key to the
// end of the last such line's value.
func (n *Note) sourceOf(key string) string {
	yaml := n.Frontmatter.Of(n.Text)
	start, end, at, inValue := -1, 0, 0, false
	for line := range strings.Lines(yaml) {
		mentions := containsFold(line, key)
		if mentions && start < 0 {
			start = at
		}
		at += len(line)
		if inValue = mentions || inValue && strings.IndexByte(" \t\r\n-#]:", line[0]) >= 0; inValue {
			end = at
		}
	}
	if start < 0 {
		return ""
	}
	if strings.ContainsAny(yaml[start:end], "*{") { // it may stand for any other value
		return yaml
	}
	return yaml[start:end]
}

// containsFold finds a word of lower-case ASCII letters in any case.
func containsFold(text, word string) bool {
	for i := 0; i+len(word) <= len(text); i++ {
		if text[i]|0x20 == word[0] && strings.EqualFold(text[i:i+len(word)], word) {
			return true
		}
	}
	return false
}

// listProperty returns the strings of a list, or a lone string, under a key in any case.
func (n *Note) listProperty(key string) []string {
	if !containsFold(n.Frontmatter.Of(n.Text), key) {
		return nil
	}
	var list []string
	properties, _ := n.Properties()
	for _, p := range properties {
		if !strings.EqualFold(p.Key, key) {
			continue
		}
		items, ok := p.Value.([]any)
		if !ok {
			items = []any{p.Value}
		}
		for _, item := range items {
			if s, _ := item.(string); strings.TrimSpace(s) != "" {
				list = append(list, strings.TrimSpace(s))
			}
		}
	}
	return list
}

func (in *inline) readTag(at int) int {
	name := in.text[at+1:]
	if end := strings.IndexFunc(name, endsTag); end >= 0 {
		name = name[:end]
	}
	if strings.Trim(name, "0123456789") == "" {
		return at + 1
	}
	end := at + 1 + len(name)
	in.tags = append(in.tags, SpanOf(at+1, end))
	return in.token(end)
}

// tagMayStart reports whether text[at] follows white space or starts a run of
// text, as it does after another construct and inside emphasis.
func (in *inline) tagMayStart(at int) bool {
	before := in.text[in.tokenEnd:at]
	last, _ := utf8.DecodeLastRuneInString(before)
	return before == "" || isSpace(last) || last == '*' || strings.HasSuffix(before, "==") || strings.HasSuffix(before, "~~") ||
		endsInQuoteMarker(before)
}

// endsInQuoteMarker reports whether the last line of text holds only the marker of a quote.
func endsInQuoteMarker(text string) bool {
	text = strings.TrimRight(text, "> ")
	return strings.HasSuffix(text, "\n") || strings.HasSuffix(text, "\r")
}

func endsTag(r rune) bool {
	return isSpace(r) || isPunctuation(r) && r != '_' && r != '-' && r != '/' ||
		0x2000 <= r && r <= 0x206f || 0x2e00 <= r && r <= 0x2e7f
}
