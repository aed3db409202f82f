package diagnose

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"vaultlink/graph/note"
)

// bareLink matches, as group 1, a wikilink that stands as a YAML value. Quoted
// strings and comments match too, so that a link inside them does not.
var bareLink = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:[:,\[-])\s*(?:"[^"]*"|'[^']*'|(\[\[[^\[\]\n"]+\]\]))|\s#.*`)
})

func checkFrontmatter(found *findings) {
	n := found.file.Note
	properties, problem := n.Properties()
	if problem != nil {
		addYAMLProblem(found, problem)
	}
	for _, property := range properties {
		if !hasNestedList(property.Value) {
			continue
		}
		for _, span := range groupMatches(bareLink(), n, property.Span) {
			written := span.Of(n.Text)
			if isNumberList := strings.Contains(written, ",") && strings.Trim(written, "[]0123456789,.- ") == ""; !isNumberList {
				found.add(UnquotedLink, span, written, func() string {
					return `Without quotes, YAML reads this as a nested list and not as a link. Write "` + shown(written) + `".`
				})
			}
		}
	}
}

func addYAMLProblem(found *findings, problem *note.YAMLProblem) {
	n := found.file.Note
	// A parser that runs out of text points past the last line.
	last := len(strings.TrimRight(n.Text[:n.Frontmatter.End], " \t\r\n"))
	lines := note.NewMapper(n.Text[:last])
	span := lines.LineSpan(lines.Line(problem.Offset))
	line := span.Of(n.Text)
	switch {
	case problem.Duplicate:
		key, _, _ := strings.Cut(line, ":")
		found.add(DuplicateKey, span, key, func() string {
			return "Obsidian ignores all of these properties, because " + shown(problem.Message) + ". Merge the two."
		})
	case !hasPlaceholder(n.Frontmatter.Of(n.Text)):
		found.add(InvalidYAML, span, line, func() string {
			return "Obsidian ignores all of these properties, because the YAML is invalid: " + shown(problem.Message) +
				". Check the indentation, and quote any value that holds a colon, a bracket or a link."
		})
	}
}

func hasNestedList(value any) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, func(item any) bool {
			_, isList := item.([]any)
			return isList || hasNestedList(item)
		})
	case map[string]any:
		for _, item := range value {
			if hasNestedList(item) {
				return true
			}
		}
	}
	return false
}
