package note_test

import (
	"strings"
	"testing"

	"vaultlink/graph/note"
)

func TestAliasSourceHoldsEveryAliasAndNoOtherProperty(t *testing.T) {
	for yaml, narrow := range map[string]bool{
		"up: x\naliases: Nick\ndown: y":                            true,
		"up: x\r\nAliases:\r\n- a\r\n\r\n# c\r\n- Nick\r\ndown: y": true,
		"up: x\n\"aliases\": [\n  a,\n  Nick\n ]\ndown: y":         true,
		"up: &n Nick\naliases: [*n]\ndown: y":                      false,
		"{up: x, aliases: [a,\n Nick], down: y}":                   false,
	} {
		n := note.Parse("---\n" + yaml + "\n---\n")
		aliases, source := n.Aliases(), n.AliasSource()
		if len(aliases) == 0 || aliases[len(aliases)-1] != "Nick" || !strings.Contains(source, "Nick") || narrow && strings.Contains(source, "down") {
			t.Errorf("%q has the aliases %q, from %q", yaml, aliases, source)
		}
	}
}
