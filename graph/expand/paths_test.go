package expand

import (
	"encoding/json"
	"strings"
	"testing"

	"vaultlink/graph/graphtest"
)

func TestPathsAreSpelledAsOnTheDisk(t *testing.T) {
	const composed, onDisk = "Caf\u00e9.md", "Cafe\u0301.md"
	v := graphtest.View(map[string]string{"A.md": "[[Caf\u00e9]]", onDisk: "[[A]] [[B]]", "B.md": ""})
	answers := map[string]string{"prompt": Prompt(v, "[[Caf\u00e9]]", defaults)}
	for _, path := range []string{"A.md", composed} {
		expanded, err := Note(v, path, 2, 0, defaults)
		if err != nil {
			t.Fatal(err)
		}
		page, err := Backlinks(v, path, 0, 0, defaults)
		if err != nil {
			t.Fatal(err)
		}
		fields, _ := json.Marshal([]any{expanded, page})
		answers["fields of "+path] = string(fields)
		answers["note "+path], answers["backlinks of "+path] = expanded.Compact(), page.Compact()
		answers["notice of "+path] = Notice(v, path, 1500, defaults)
		answers["context of "+path] = Around(v, path, v.Read(path).Note.Body, defaults).Block()
	}
	for question, answer := range answers {
		if !strings.Contains(answer, onDisk) || strings.Contains(answer, composed) {
			t.Errorf("%s: %+q", question, answer)
		}
	}
}
