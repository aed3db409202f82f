//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"testing"

	"vaultlink/graph/note"
)

func TestReadNoticesKeepToTheirLimitsAndTheirSetting(t *testing.T) {
	// Each row has more links than one notice holds, and there are more rows than one turn holds.
	const rows = 10
	files, links := map[string]string{}, ""
	for i := range 60 {
		tree := fmt.Sprint("An old pear tree with a long name, number ", i)
		files[tree+".md"], links = "", links+"[["+tree+"]]\n"
	}
	for i := range rows {
		files[fmt.Sprintf("Row %d.md", i)] = links
	}
	w, root := enabledVault(t, files)
	w.serve(root)
	var reads []toolCall
	for i := range rows {
		reads = append(reads, callRead(filepath.Join(root, fmt.Sprintf("Row %d.md", i))))
	}
	c, total := w.claude(), 0
	history := last(c.prompt("walk the rows", reads[:rows-2]...)).history()
	for _, notice := range regexp.MustCompile(`(?s)<vault-context>.*?</vault-context>`).FindAllString(history, -1) {
		wantAll(t, notice, "number 0.md", "Left out")
		size := note.Units(notice)
		if size > 1500 {
			t.Errorf("a notice takes %d characters:\n%s", size, notice)
		}
		total += size
	}
	if total > 8000 || total <= 8000-1500 {
		t.Errorf("the turn's notices take %d characters, want as many as fit in 8000", total)
	}
	wantNone(t, history, "Note: Row 7.md")
	wantAll(t, c.prompt("one more", reads[8])[1].news(), "Note: Row 8.md")

	w.run("config", "read-notices", "false")
	news := c.prompt("the last one", reads[9])[1].news()
	wantAll(t, news, "[[An old pear tree")
	wantNone(t, news, "<vault-context>")
}
