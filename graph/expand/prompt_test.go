package expand

import (
	"strings"
	"testing"

	"vaultlink/graph/graphtest"
)

func TestOnlyCodeHidesALinkInAPrompt(t *testing.T) {
	v := graphtest.View(map[string]string{"B.md": "Found.", "A $5 (or 6%) fee.md": "Found."})
	for prompt, expanded := range map[string]bool{
		"<context>\nsee [[B]]\n</context>":     true,
		"<task>\r\nSummarise [[B]]\r\n</task>": true,
		`<note about="[[B]]">`:                 true,
		"<!-- [[B]] -->":                       true,
		"my list:\n\n    [[B]]":                true,
		"- a\n\n\t\t[[B]]":                     true,
		"---\nsee [[B]]\n---\nx":               true,
		"$5 for [[B]], or $6":                  true,
		"from $5 in [[B]] to 6$":               true,
		"$$\n[[B]]\n$$":                        true,
		"%% [[B]] %%":                          true,
		"%%\n[[B]]":                            true,
		"a | b\n-|-\n[[B|alias]] | c":          true,
		"f[0]([[B]])":                          true,
		"see ^[[B]]":                           true,
		"$x [[A $5 (or 6%) fee]] y$":           true,
		"```\nx\n```\n[[B]]":                   true,
		"1. ```\n   x\n   ```\n2. [[B]]":       true,
		"`$` [[B]] `$`":                        true,
		"a ` b\n\n[[B]] ` c":                   true,

		"`[[B]]`":                               false,
		"``a `\n[[B]]``":                        false,
		`\[[B]]`:                                false,
		"~~~\n[[B]]\n~~~":                       false,
		"```md\n+```\n\n[[B]]\n```":             false,
		"<task>\n```\n\n[[B]]\n```\n</task>":    false,
		"<task>\n`[[B]]`\n</task>":              false,
		"> ```\n>\n> [[B]]\n> ```":              false,
		"- a\n\n    ```\n\n    [[B]]\n    ```":  false,
		"1. ```\n\n   [[B]]\n   ```\n2. others": false,
	} {
		if got := Prompt(v, prompt, defaults); strings.Contains(got, "Found.") != expanded {
			t.Errorf("%q gave %q", prompt, got)
		}
	}
}
