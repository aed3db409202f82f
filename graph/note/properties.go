package note

import (
	"fmt"
	"strconv"
	"strings"
)

// maxFrontmatter bounds the YAML that is read, in bytes.
const maxFrontmatter = 256 << 10

// Property is a top-level entry of the frontmatter.
type Property struct {
	Key string
	// Value is nil, a bool, an int64, a finite float64, a string, a []any or a
	// map[string]any. Dates are strings.
	Value any
	// Span runs from the key to the next key, without white space at the end.
	Span
}

// YAMLProblem is why a note's frontmatter gives no properties.
type YAMLProblem struct {
	Message string
	// Offset is the byte of the note's text at which the problem shows.
	Offset int
	// Duplicate is set when the problem is a repeated top-level key.
	Duplicate bool
}

// frontmatter is parsed YAML.
type frontmatter struct {
	properties []Property
	// linkable are the strings that look like a link.
	linkable []propertyString
}

type propertyString struct {
	literal
	key string // such as related.0
}

// Properties parses the frontmatter. As in Obsidian, YAML that is invalid or
// is no map gives no properties.
func (n *Note) Properties() ([]Property, *YAMLProblem) {
	parsed, problem := n.parseFrontmatter()
	return parsed.properties, problem
}

// LinkKeys returns the key of each link in a property, such as `related.0`.
// These links are the first of Links.
func (n *Note) LinkKeys() []string {
	_, keys := n.propertyLinks()
	return keys
}

func (n *Note) parseFrontmatter() (frontmatter, *YAMLProblem) {
	if n.Frontmatter.Len() > maxFrontmatter {
		return frontmatter{}, &YAMLProblem{Message: fmt.Sprintf("the frontmatter is over %d KB", maxFrontmatter>>10), Offset: int(n.Frontmatter.Start)}
	}
	if parsed, ok := parseFlatYAML(n.Text, n.Frontmatter); ok {
		return parsed, nil
	}
	return parseYAML(n.Text, n.Frontmatter)
}

// propertyLinks finds the strings that are wholly one link.
func (n *Note) propertyLinks() (links []Link, keys []string) {
	if yaml := n.Frontmatter.Of(n.Text); !strings.Contains(yaml, "[[") && !strings.Contains(yaml, "](") {
		return nil, nil
	}
	parsed, _ := n.parseFrontmatter()
	for _, value := range parsed.linkable {
		if link, ok := wholeLink(value.text); ok {
			link.InProperty = true
			links, keys = append(links, value.place(link)), append(keys, value.key)
		}
	}
	return links, keys
}

func looksLikeLink(value string) bool {
	return strings.HasPrefix(value, "[") && (strings.HasSuffix(value, "]]") || strings.HasSuffix(value, ")"))
}

func wholeLink(value string) (Link, bool) {
	if link, ok := wikilinkAt(value, 0); ok {
		return link, link.Len() == len(value)
	}
	middle := strings.Index(value, "](")
	if middle < 0 {
		return Link{}, false
	}
	dest, end, ok := destinationAt(value, middle+1)
	return Link{Span: SpanOf(0, end), Dest: dest, Syntax: Markdown}, ok && end == len(value) && isInternal(dest.Of(value))
}

// plainValue types an unquoted scalar by the core schema of YAML 1.2.
func plainValue(s string) any {
	switch s {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE":
		return true
	case "false", "False", "FALSE":
		return false
	}
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0o") {
		if i, err := strconv.ParseInt(s, 0, 64); err == nil && !strings.Contains(s, "_") {
			return i
		}
	} else if strings.Trim(s, "0123456789+-.eE") == "" {
		if i, err := strconv.ParseInt(s, 10, 64); err == nil {
			return i
		}
		if f, err := strconv.ParseFloat(s, 64); err == nil {
			return f
		}
	}
	return s
}
