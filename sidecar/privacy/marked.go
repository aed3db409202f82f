package privacy

import (
	"fmt"
	"slices"
	"strings"

	"vaultlink/graph/note"
)

const property = "private"

// Marked reports whether a note's text has the property private: true. It is
// asked of every note in a search, so it parses YAML only where lines cannot tell.
func Marked(text string) bool {
	front, _ := frontmatter(text)
	doubtful, spelled := false, false
	for rest := front; ; {
		at := indexKey(rest)
		if at < 0 {
			break
		}
		start := len(front) - len(rest) + at
		lead := strings.TrimRight(front[strings.LastIndexAny(front[:start], "\r\n")+1:start], `"'`)
		value := rest[at+strings.IndexByte(rest[at:], ':')+1:]
		rest = ""
		if end := strings.IndexAny(value, "\r\n"); end >= 0 {
			value, rest = value[:end], value[end:]
		}
		if lead == "" && affirms(value) {
			return true
		}
		doubtful = doubtful || lead != "" || word(value) != "false"
		spelled = spelled || affirms(value) && !strings.HasPrefix(strings.TrimSpace(lead), "#")
	}
	if !doubtful {
		return false
	}
	properties, problem := note.Parse("---\n" + front + "\n---\n").Properties()
	return problem != nil && spelled || slices.ContainsFunc(properties, func(p note.Property) bool {
		return strings.EqualFold(p.Key, property) && affirms(strings.Trim(fmt.Sprint(p.Value), "[]"))
	})
}

// frontmatter is more generous than Obsidian: it allows blank lines before the
// block, and a block that is not closed yet.
func frontmatter(text string) (front string, closed bool) {
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") { // UTF-16
		text = strings.ReplaceAll(text[2:], "\x00", "")
	}
	front, opened := strings.CutPrefix(strings.TrimLeft(text, "\ufeff \t\r\n"), "---")
	if !opened {
		return "", true
	}
	for end := 0; ; {
		next := strings.Index(front[end:], "\n---")
		if next < 0 {
			return front, false
		}
		end += next + len("\n---")
		if rest, _, _ := strings.Cut(front[end:], "\n"); strings.TrimSpace(rest) == "" {
			return front[:end-len("\n---")], true
		}
	}
}

// indexKey finds the property's name, in any case, before a colon.
func indexKey(text string) int {
	for colon := 0; ; colon++ {
		next := strings.IndexByte(text[colon:], ':')
		if next < 0 {
			return -1
		}
		colon += next
		end := colon
		for end > 0 && (text[end-1] == ' ' || text[end-1] == '\t' || text[end-1] == '"' || text[end-1] == '\'') {
			end--
		}
		if start := end - len(property); start >= 0 && strings.EqualFold(text[start:end], property) {
			return start
		}
	}
}

func affirms(value string) bool {
	return slices.Contains([]string{"true", "yes", "on", "y", "1"}, word(value))
}

// word is the first word of a value, without quotes or a comment.
func word(value string) string {
	value = strings.TrimLeft(value, " \t\u00a0\"'")
	if end := strings.IndexAny(value, " \t\u00a0\r\n\"'#,}"); end >= 0 {
		value = value[:end]
	}
	return strings.ToLower(value)
}
