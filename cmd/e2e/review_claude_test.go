//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestClaudeCodesEditsAreReviewedInObsidian(t *testing.T) {
	before, after := twoChanges("first", "last"), twoChanges("opening", "closing")
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	var o *obsidian
	var c *session
	accept := func() { o.click(".vaultlink-accept") }
	edit := func() {
		o.do("run", "review-focus")
		o.typeLine("Mine.")
		accept()
	}
	cases := []struct {
		name, disk string
		decide     func()
		want       string
	}{
		{"accept", before, accept, after},
		{"one-of-two", before, func() { o.click(".vaultlink-control.mod-reject"); accept() }, twoChanges("first", "closing")},
		{"edit", before, edit, "Mine.\n" + after},
		{"reject", before, func() { o.click(".vaultlink-reject") }, before},
		{"terminal-yes", before, func() { c.answer("Opened changes in", "Enter") }, after},
		{"terminal-no", before, func() { c.answer("Opened changes in", "Escape") }, before},
		{"crlf", crlf(before), accept, crlf(after)},
		{"crlf-edit", "\ufeff" + crlf(before), edit, "\ufeff" + crlf("Mine.\n"+after)},
		{"lost-editor", before, func() { o.do("disablePlugin"); c.answer("Opened changes in", "Enter") }, after},
	}
	files := map[string]string{}
	for _, test := range cases {
		files[test.name+".md"] = test.disk
	}
	o = newObsidian(t, files)
	c = o.w.claudeIn(o.root)
	for _, test := range cases {
		path := filepath.Join(o.root, test.name+".md")
		turn := c.begin("reword "+test.name+" now", callRead(path), callEdit(path, before, after))
		o.expect(".vaultlink-count", "2 changes proposed")
		c.expect("Opened changes in")
		test.decide()
		o.expectNo(".vaultlink-review")
		if test.want == test.disk {
			await(t, "the turn to be cut short", func() bool { return !c.shows("Opened changes in") && !c.shows("esc to interrupt") })
		} else {
			c.finish(turn)
		}
	}
	for _, test := range cases {
		o.wantNote(test.name+".md", test.want)
	}
}
