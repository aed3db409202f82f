package note

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// The parser's time and memory are quadratic, so its input is bounded.
const (
	maxYAMLBytes  = 64 << 10
	maxYAMLTokens = 4000
)

// Obsidian accepts these and the parser does not: a template's `{{date}}` as a
// whole value, which is a map whose key is a map, and a blank line with a tab.
var (
	placeholder = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([:-] +|[\[,] *)\{ *\{ *([^{}'\n]*?) *\} *\}`)
	})
	blankLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t]+$`) })
)

// parseSyntax gives a tree whose lines are those of source.
func parseSyntax(source string) (*ast.File, error) {
	if len(source) > maxYAMLBytes {
		return nil, fmt.Errorf("the frontmatter is too complex for its size, over %d KB", maxYAMLBytes>>10)
	}
	source = strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", "\n")
	file, err := parseTokens(lexer.Tokenize(source))
	if err != nil && strings.ContainsAny(source, "{\t") {
		source = blankLine().ReplaceAllString(placeholder().ReplaceAllString(source, "$1{'$2'}"), "")
		return parseTokens(lexer.Tokenize(source))
	}
	return file, err
}

func parseTokens(tokens token.Tokens) (*ast.File, error) {
	if len(tokens) > maxYAMLTokens {
		return nil, fmt.Errorf("the frontmatter is too complex, over %d tokens", maxYAMLTokens)
	}
	for _, t := range tokens {
		// The parser would take `![[image.png]]` for a tag on the keys below.
		if t.Type == token.TagType && strings.Contains(t.Value, "[") {
			return nil, &yaml.SyntaxError{Message: "a value that starts with ! needs quotes", Token: t}
		}
	}
	return parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
}

// unindentedLine returns where a value goes on at the margin, after the line of
// its key, or -1. The parser allows that, but YAML and Obsidian do not.
func unindentedLine(text string, key int) int {
	for _, at := lineAt(text, key); at < len(text); _, at = lineAt(text, at) {
		if !isBlank(text[at]) && strings.IndexByte("-#]}:.", text[at]) < 0 {
			return at
		}
	}
	return -1
}
