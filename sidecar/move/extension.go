package move

import (
	"path"
	"strings"
	"unicode"

	"vaultlink/graph"
)

// withExtension keeps a file the kind that it is, unless it is an attachment and
// the name plainly asks for another.
func withExtension(name, like string) string {
	given, extension := path.Ext(name), path.Ext(like)
	if strings.EqualFold(given, extension) || !graph.HasText(like) && isExtension(given) {
		return name
	}
	return name + extension
}

// isExtension leaves out what is likelier part of a name, as in "Fig 1.2" or "Dr. Who".
func isExtension(suffix string) bool {
	return len(suffix) <= len(".jpeg") && strings.ContainsFunc(suffix, unicode.IsLetter) && !strings.Contains(suffix, " ")
}
