package hooks_test

import (
	"fmt"
	"strings"
	"testing"

	"vaultlink/graph/note"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

func TestOnlyTypedLinksAreExpanded(t *testing.T) {
	s := newScene(t, notes)
	want(t, "with no sidecar", strings.Contains(s.prompt("[[Pears]]"), "ripen"), true)
	live.Start(t, s.root)
	for prompt, expanded := range map[string]bool{
		"see ![[Pears]]":                 true,
		"<question>[[Pears]]</question>": true,
		"Pears":                          false,
		"<task-notification>\n</task-notification> [[Pears]]":         false,
		"<pasted_content id=\"1\">\n[[Pears]]\n</pasted_content> why": false,
		"<pasted_content id=\"1\">\nx\n</pasted_content> [[Pears]]":   true,
	} {
		want(t, prompt, strings.Contains(s.prompt(prompt), "ripen"), expanded)
	}
	for tag, expanded := range map[string]bool{
		"task": true, "error-message": true, "commit-message": true, "channels": true,
		"cross-session-message": false, "non-user-message": false, "teammate-message": false, "agent-message": false, "channel": false,
		"background-task-notification": false,
	} {
		prompt := fmt.Sprintf("<%s from=\"a\">boom</%[1]s>\nsee [[Pears]]", tag)
		want(t, prompt, strings.Contains(s.prompt(prompt), "ripen"), expanded)
	}
	want(t, "a private note", strings.Contains(s.prompt("![[Wages]]"), "crowns"), false)
	s.cwd = t.TempDir()
	want(t, "outside the vault", s.prompt("[[Pears]]"), "")
}

func TestAnExpansionStaysWithinWhatTheCLIPassesOn(t *testing.T) {
	s := newScene(t, map[string]string{"Long.md": strings.Repeat("Many words. ", 2000)})
	sidecar := live.Start(t, s.root)
	for _, name := range []string{"cap-total", "cap-embed"} {
		sidecar.Do(t, "set", object{"name": name, "value": "20000"}, nil)
	}
	if size := note.Units(s.prompt("![[Long]]")); size < 9000 || size > 10_000 {
		t.Errorf("the expansion took %d characters", size)
	}
}

func TestANoticeComesOnceForEachVersionAndHistory(t *testing.T) {
	s := newScene(t, notes)
	sidecar := live.Start(t, s.root)
	told := func() bool { return strings.Contains(s.read("Plan.md"), "Calendar") }
	want(t, "at first", told(), true)
	want(t, "again", told(), false)
	bySubagent := s.onFile("Read", "Plan.md")
	bySubagent["agent_id"] = "a"
	want(t, "a subagent", s.send("PostToolUse", bySubagent).AdditionalContext != "", true)
	sidecartest.Write(t, s.root, "Plan.md", "Changed.")
	want(t, "a new version", told(), true)
	for source, forgets := range map[string]bool{"resume": false, "compact": true, "clear": true} {
		s.send("SessionStart", object{"source": source})
		want(t, "after "+source, told(), forgets)
	}
	want(t, "a private note", s.read("Wages.md"), "")
	sidecar.Configure(t, func(v *settings.Vault) { v.Paused = true })
	want(t, "while paused", s.read("Calendar.md")+s.prompt("[[Pears]]"), "")
	sidecar.Configure(t, func(v *settings.Vault) { v.Paused = false })
	want(t, "after that", s.read("Calendar.md") != "", true)
	sidecar.Do(t, "set", object{"name": "read-notices", "value": "false"}, nil)
	want(t, "turned off", s.read("Pears.md"), "")
}

func TestNoticesStopAtTheLimitOfATurn(t *testing.T) {
	const count = 20
	files, links := map[string]string{}, ""
	for i := range 100 {
		links += fmt.Sprintf("[[A note with a long name %d]] ", i)
	}
	name := func(i int) string { return fmt.Sprintf("A note with a long name %d.md", i) }
	for i := range count {
		files[name(i)] = links
	}
	s := newScene(t, files)
	live.Start(t, s.root)
	s.prompt("first")
	total := 0
	for i := range count {
		size := note.Units(s.read(name(i)))
		want(t, "a notice fits", size <= 1500, true)
		total += size
	}
	if total <= 8000-1500 || total > 8000 {
		t.Errorf("a turn's notices took %d characters", total)
	}
	s.prompt("first")
	want(t, "after a prompt in mid-turn", s.read(name(count-1)), "")
	s.prompt("second")
	want(t, "in the next turn", s.read(name(count-1)) != "", true)
}
