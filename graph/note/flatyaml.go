package note

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxFlatKeys  = 500  // keeps the search for a repeated key cheap
	maxKeyLength = 1024 // as in YAML
)

// flatReader reads the YAML that Obsidian's property editor writes: each key
// has a one-line scalar or a list of them. Nearly all frontmatter is such, and
// the full parser takes far longer on it than the rest of the note does.
type flatReader struct {
	frontmatter
	text       string
	listOpen   bool // the last key has no value on its own line
	list       []any
	listIndent int
}

// parseFlatYAML gives what parseYAML would, or reports that the YAML is not flat.
func parseFlatYAML(text string, span Span) (frontmatter, bool) {
	if !utf8.ValidString(span.Of(text)) {
		return frontmatter{}, false
	}
	r := flatReader{text: text[:span.End]}
	for at := int(span.Start); at < len(r.text); {
		end, next := lineAt(r.text, at)
		line := strings.TrimRight(r.text[at:end], " ")
		if line != "" && !r.readLine(at, line) {
			return frontmatter{}, false
		}
		at = next
	}
	r.closeList()
	return r.frontmatter, true
}

func (r *flatReader) readLine(at int, line string) bool {
	end := at + len(line)
	if item := strings.TrimLeft(line, " "); strings.HasPrefix(item, "- ") {
		indent := len(line) - len(item)
		if !r.listOpen || len(r.list) > 0 && indent != r.listIndent {
			return false
		}
		value, ok := r.scalar(at+indent+len("- "), end, len(r.list))
		r.list, r.listIndent = append(r.list, value), indent
		r.properties[len(r.properties)-1].End = int32(end)
		return ok
	}
	r.closeList()
	key, rest, ok := strings.Cut(line, ":")
	if !ok || !isPlain(key) || len(key) > maxKeyLength || rest != "" && rest[0] != ' ' || len(r.properties) == maxFlatKeys ||
		slices.ContainsFunc(r.properties, func(p Property) bool { return p.Key == key }) {
		return false
	}
	r.properties = append(r.properties, Property{Key: key, Span: SpanOf(at, end)})
	r.listOpen = rest == ""
	if !r.listOpen {
		r.properties[len(r.properties)-1].Value, ok = r.value(end-len(strings.TrimLeft(rest, " ")), end)
	}
	return ok
}

func (r *flatReader) closeList() {
	if len(r.list) > 0 {
		r.properties[len(r.properties)-1].Value, r.list = r.list, nil
	}
}

// value reads a scalar, or a list of plain words in brackets.
func (r *flatReader) value(start, end int) (any, bool) {
	if r.text[start] != '[' || r.text[end-1] != ']' {
		return r.scalar(start, end, -1)
	}
	list := []any{}
	if inside := r.text[start+1 : end-1]; inside != "" {
		for item := range strings.SplitSeq(inside, ",") {
			if item = strings.Trim(item, " "); !isPlain(item) || strings.ContainsAny(item, "[]{}:") {
				return nil, false
			}
			list = append(list, plainValue(item))
		}
	}
	return list, true
}

// scalar reads the last key's value, or with an index an item of its list.
func (r *flatReader) scalar(start, end, index int) (any, bool) {
	raw := r.text[start:end]
	if isPlain(raw) {
		return plainValue(raw), true
	}
	quoting := DoubleQuoted
	if raw[0] == '\'' {
		quoting = SingleQuoted
	} else if raw[0] != '"' {
		return nil, false
	}
	value, after, closed := strings.Cut(raw[1:], raw[:1])
	if !closed || after != "" || strings.Contains(value, `\`) {
		return nil, false
	}
	if looksLikeLink(value) {
		key := r.properties[len(r.properties)-1].Key
		if index >= 0 {
			key += "." + strconv.Itoa(index)
		}
		r.linkable = append(r.linkable, propertyString{literal{text: value, quoting: quoting, start: int32(start + 1)}, key})
	}
	return value, true
}

// isPlain reports whether s needs no quotes, erring on the side of no.
func isPlain(s string) bool {
	if s == "" || s[0] <= ' ' || isPunctuation(rune(s[0])) || s[len(s)-1] == ':' || s[len(s)-1] == ' ' {
		return false
	}
	for i := 1; i < len(s); i++ {
		if s[i] < ' ' || s[i] == ' ' && s[i-1] == ':' || s[i] == '#' && s[i-1] == ' ' || s[i] == '<' && s[i-1] == '<' {
			return false
		}
	}
	return true
}
