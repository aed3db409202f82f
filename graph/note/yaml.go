package note

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// maxAliased bounds the bytes that all aliases stand for.
const maxAliased = 1 << 20

// yamlReader turns a syntax tree into properties.
type yamlReader struct {
	frontmatter
	text    string
	yaml    Span
	lines   *Mapper
	problem *YAMLProblem
	cursor  int // strings before this offset have been located

	anchors map[string]anchor
	size    int // of all values so far, with aliases expanded
	aliased int
}

type anchor struct {
	value any
	size  int
}

func parseYAML(text string, span Span) (frontmatter, *YAMLProblem) {
	source := span.Of(text)
	r := yamlReader{text: text, yaml: span, lines: NewMapper(source), anchors: map[string]anchor{}}
	file, err := parseSyntax(source)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		r.fail(syntax.GetToken(), syntax.GetMessage())
	} else if err != nil {
		r.fail(nil, err.Error())
	} else if len(file.Docs) > 0 {
		r.readProperties(file.Docs[0].Body)
	}
	if r.problem != nil {
		return frontmatter{}, r.problem
	}
	return r.frontmatter, nil
}

func (r *yamlReader) fail(at *token.Token, message string) {
	if r.problem == nil {
		r.problem = &YAMLProblem{Message: message, Offset: r.offset(at)}
	}
}

// offset returns where in the note a token starts.
func (r *yamlReader) offset(t *token.Token) int {
	if t == nil {
		return int(r.yaml.Start)
	}
	return int(r.yaml.Start) + r.lines.Offset(Position{t.Position.Line - 1, t.Position.Column - 1})
}

func (r *yamlReader) readProperties(body ast.Node) {
	mapping, ok := body.(*ast.MappingNode)
	if !ok {
		return
	}
	seen := map[string]bool{}
	for i, entry := range mapping.Values {
		key, start, end := keyOf(entry), r.offset(entry.Key.GetToken()), int(r.yaml.End)
		if i+1 < len(mapping.Values) {
			end = max(start, r.offset(mapping.Values[i+1].Key.GetToken()))
		}
		if seen[key] && r.problem == nil {
			r.problem = &YAMLProblem{Message: fmt.Sprintf("the key %q is repeated", key), Offset: start, Duplicate: true}
		}
		seen[key] = true
		if at := unindentedLine(r.text[:end], start); at >= 0 && !mapping.IsFlowStyle && r.problem == nil {
			r.problem = &YAMLProblem{Message: "a value that goes on from the line above must be indented", Offset: at}
		}
		r.properties = append(r.properties, Property{key, r.value(entry.Value, key), trimmed(r.text, start, end)})
	}
}

func keyOf(entry *ast.MappingValueNode) string {
	if _, ok := entry.Key.(ast.ScalarNode); ok {
		return entry.Key.GetToken().Value
	}
	return entry.Key.String()
}

// value converts a node. Its key is the path to it, such as related.0.
func (r *yamlReader) value(node ast.Node, key string) any {
	r.size++
	switch node := node.(type) {
	case nil, *ast.NullNode:
		return nil
	case *ast.MappingNode:
		return r.mapping(node.Values, key)
	case *ast.MappingValueNode:
		return r.mapping([]*ast.MappingValueNode{node}, key)
	case *ast.SequenceNode:
		list := make([]any, len(node.Values))
		for i, item := range node.Values {
			list[i] = r.value(item, key+"."+strconv.Itoa(i))
		}
		return list
	case *ast.TagNode:
		return r.value(node.Value, key)
	case *ast.AnchorNode:
		before := r.size
		value := r.value(node.Value, key)
		r.anchors[node.Name.GetToken().Value] = anchor{value, r.size - before}
		return value
	case *ast.AliasNode:
		return r.alias(node.Value.GetToken())
	case *ast.LiteralNode:
		r.readString(node.Value.Value, node.Start, key)
		return node.Value.Value
	}
	t := node.GetToken()
	r.readString(t.Value, t, key)
	if quotingOf(t) == Unquoted {
		return plainValue(t.Value)
	}
	return t.Value
}

func (r *yamlReader) mapping(entries []*ast.MappingValueNode, key string) map[string]any {
	values := make(map[string]any, len(entries))
	for _, entry := range entries {
		name := keyOf(entry)
		if _, repeated := values[name]; repeated {
			r.fail(entry.Key.GetToken(), fmt.Sprintf("the key %q is repeated", name))
		}
		r.size += len(name)
		values[name] = r.value(entry.Value, key+"."+name)
	}
	return values
}

func (r *yamlReader) alias(name *token.Token) any {
	target, ok := r.anchors[name.Value]
	switch {
	case !ok:
		r.fail(name, fmt.Sprintf("no anchor is named %q", name.Value))
	case r.aliased+target.size > maxAliased:
		r.fail(name, fmt.Sprintf("aliases expand to over %d MB", maxAliased>>20))
	default:
		r.size += target.size
		r.aliased += target.size
	}
	return target.value
}

// readString finds where a string that may be a link is written. Only the
// parser's line is trusted: the string starts on it, or on the next after `>-`.
func (r *yamlReader) readString(value string, t *token.Token, key string) {
	r.size += len(value)
	if !looksLikeLink(value) {
		return
	}
	quoting, text := quotingOf(t), r.text[:r.yaml.End]
	first, last := r.lines.LineSpan(t.Position.Line-1).Start, r.lines.LineSpan(t.Position.Line).End
	for at := max(r.cursor, int(r.yaml.Start+first), 1); at < int(r.yaml.Start+last); at++ {
		if quoting != Unquoted && text[at-1] != '"' && text[at-1] != '\'' {
			continue
		}
		if end, ok := quoting.spells(text, at, value); ok && (quoting == Unquoted || strings.HasPrefix(text[end:], text[at-1:at])) {
			r.cursor = end
			r.linkable = append(r.linkable, propertyString{quoting.decode(text, SpanOf(at, end)), key})
			return
		}
	}
}

func quotingOf(t *token.Token) Quoting {
	switch t.Type {
	case token.SingleQuoteType:
		return SingleQuoted
	case token.DoubleQuoteType:
		return DoubleQuoted
	}
	return Unquoted
}
