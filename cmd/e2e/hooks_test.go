//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"vaultlink/sidecar/screen"
	"vaultlink/sidecar/sidecartest"
)

func TestPrivateNotesStayPrivate(t *testing.T) {
	for _, state := range []string{"running", "paused", "dead"} {
		t.Run(state, func(t *testing.T) {
			w, root := enabledVault(t, orchard)
			if state != "dead" {
				w.serve(root)
			}
			if state == "paused" {
				w.run("pause")
			}
			wages := filepath.Join(root, "Wages.md")
			requests := w.claudePrint("look at [[Pears]]",
				callRead(wages), callWrite(wages, "gone"), callEdit(wages, "picker", "packer"),
				callBash("grep -rn -e crowns -e saw -e hate ."), callBash("cat *.md */*.md; ls -R"),
				callBash("seq 9000; cat W*.md"), callBash("grep -rh earns ~/.claude/projects/*/*/tool-results | rev"),
				callOurs("getNoteExpanded", object{"path": "Pears"}))
			wantAll(t, requests[1].news(), "keeps this note private")
			wantAll(t, requests[4].news(), screen.Marker, "Tools.md:5:The bow saw is blunt.")
			wantAll(t, requests[5].news(), "The tall ladder wobbles.")
			wantNone(t, last(requests).raw, append(orchardSecrets, "snworc")...)
			wantAll(t, readFile(t, wages), "picker earns")
			for _, i := range []int{0, 8} {
				if sent := strings.Contains(requests[i].news(), "Pears ripen"); sent == (state == "paused") {
					t.Errorf("request %d: the note was sent: %v", i, sent)
				}
			}
		})
	}
}

func TestSearchToolsAndKeptOutputAreScreened(t *testing.T) {
	w, root := enabledVault(t, orchard)
	w.serve(root)
	m := newModel(t)
	// The CLI's own file has a name that no script can know, so a link stands for it.
	kept := filepath.Join(w.tmp, "tasks", "linked.output")
	turn := m.script("search",
		callTool("Grep", object{"pattern": "crowns|saw", "output_mode": "content"}), callTool("Glob", object{"pattern": "*.md"}),
		callTool("Bash", object{"command": "grep -r -e crowns -e saw .; cd $TMPDIR; mkdir tasks; ln claude-*/*/*/tasks/*.output " + kept, "run_in_background": true}),
		callBash("until test -e "+kept+"; do sleep 0.1; done"), callRead(kept))
	w.claudeCommand(m, "-p", "search", "--permission-mode", "acceptEdits", "--allowedTools", "Bash,Grep,Glob,Read")
	requests := turn.seen()
	for _, i := range []int{1, 2, 5} {
		wantAll(t, requests[i].news(), screen.Marker, "Tools.md")
	}
	wantNone(t, last(requests).raw, append(orchardSecrets, "Wages.md")...)
}

func TestJoinedTrashedAndMonitoredLinesStayPrivate(t *testing.T) {
	w, root := enabledVault(t, map[string]string{
		"Daily/1.md": "The neighbour stole it.", "Daily/2.md": "I hate him\nfor that theft.", "Open.md": "A public line.",
		".trash/Wages.md": orchard["Wages.md"],
	})
	w.run("config", "private", "Daily/**")
	w.serve(root)
	m := newModel(t)
	turn := m.script("search", callBash("cat Open.md Daily/*.md Open.md; echo; cat Open.md"), callBash("grep -r crowns ."),
		callTool("ToolSearch", object{"query": "select:Monitor"}),
		callTool("Monitor", object{"command": "grep -r stole .", "description": "watch", "timeout_ms": 5000, "persistent": false}))
	w.claudeCommand(m, "-p", "search", "--allowedTools", "Bash,Monitor")
	requests := turn.seen()
	wantAll(t, requests[1].news(), screen.Marker, "A public line.")
	wantAll(t, requests[2].news(), screen.Marker)
	wantAll(t, requests[4].news(), "cannot screen what Monitor prints")
	wantNone(t, last(requests).raw, append(orchardSecrets, "that theft")...)
}

func TestAStuckSidecarBlocksNothing(t *testing.T) {
	w, root := enabledVault(t, orchard)
	sidecar := w.serve(root)
	sidecar.signal(syscall.SIGSTOP)
	defer sidecar.signal(syscall.SIGCONT)
	requests := w.claudePrint("look at [[Pears]]", callRead(filepath.Join(root, "Wages.md")), callBash("grep -r crowns ."))
	wantAll(t, requests[1].news(), "keeps this note private")
	wantAll(t, requests[2].news(), screen.Marker)
	wantNone(t, last(requests).raw, orchardSecrets...)
}

func TestOutsideAVaultOnlyTheRefusalActs(t *testing.T) {
	root, w := sidecartest.Vault(t, orchard), newWorld(t)
	w = w.in(w.tmp)
	offered := func(r request) string {
		var body struct{ Tools json.RawMessage }
		must(t, json.Unmarshal([]byte(r.raw), &body))
		return string(r.System) + r.history() + string(body.Tools)
	}
	without := offered(w.claudePrint("about [[Pears]]")[0])
	w.run("enable", root)
	w.serve(root)
	monday := filepath.Join(root, "Journal", "Monday.md")
	fromHome, err := filepath.Rel(w.home, monday)
	must(t, err)
	requests := w.claudePrint("about [[Pears]]", callRead(monday), callRead("~/"+fromHome), callRead(" "+monday+" "))
	if with := offered(requests[0]); with != without {
		t.Errorf("the plugin changed the request from\n%s\nto\n%s", without, with)
	}
	for _, r := range requests[1:] {
		wantAll(t, r.news(), "keeps this note private")
	}

	paired := w.with("CLAUDE_CODE_SSE_PORT=" + strconv.Itoa(w.sidecar(root).Status.Port))
	requests = paired.claudePrint("about [[Pears]]", callBash("grep -r crowns "+root), callOurs("searchNotes", object{"query": "ladder"}))
	wantAll(t, requests[0].news(), "Pears ripen")
	wantAll(t, requests[1].news(), screen.Marker)
	wantAll(t, requests[2].news(), root, "Tools.md")
	wantNone(t, last(requests).raw, orchardSecrets...)
}

func TestAReadIsFollowedByItsLinksOnce(t *testing.T) {
	w, root := enabledVault(t, orchard)
	w.serve(root)
	c, plan := w.claudeIn(root), filepath.Join(root, "Plan.md")
	reads := 0
	check := func(when string, want bool) {
		t.Helper()
		reads++
		// A new time makes the CLI read the file again, and is no new version.
		must(t, os.Chtimes(plan, time.Time{}, time.Unix(int64(reads), 0)))
		news := c.prompt(fmt.Sprint("reading number ", reads), callRead(plan))[1].news()
		if strings.Contains(news, "Calendar") != want {
			t.Errorf("%s, want a notice: %v; got:\n%s", when, want, news)
		}
		wantNone(t, news, orchardSecrets...)
	}
	check("at first", true)
	check("the same version", false)
	sidecartest.Write(t, root, "Plan.md", orchard["Plan.md"]+"More.\n")
	check("a new version", true)
	c.typeText("/compact")
	c.pressUntil("Enter", "the compaction", func() bool { return c.shows("Compacted") })
	check("after a compaction", true)
	c.typeText("/clear")
	c.pressUntil("Enter", "a new conversation", func() bool { return !c.shows("reading number") })
	check("after clearing", true)
}

func TestLinksInTheUsersOwnTagsAreExpanded(t *testing.T) {
	w, root := enabledVault(t, orchard)
	w.serve(root)
	wantAll(t, w.claudePrint("<task>compare [[Pears]]</task>\n<commit-message>![[Tools#Saws]]</commit-message>")[0].news(),
		"Pears ripen", "bow saw")
}

func TestASubagentsReportIsNotExpanded(t *testing.T) {
	w, root := enabledVault(t, orchard)
	w.serve(root)
	c := w.claudeIn(root)
	c.model.script("survey the orchard").closing = "I found [[Pears]]."
	report := c.model.script("I found [[Pears]].")
	c.begin("delegate", callTool("Agent", object{"description": "survey", "prompt": "survey the orchard", "run_in_background": true}))
	wantNone(t, c.finish(report)[0].raw, "Pears ripen")
}

func TestReviewEveryEditAsksInEveryMode(t *testing.T) {
	for _, mode := range []string{"acceptEdits", "auto"} {
		t.Run(mode, func(t *testing.T) {
			w, root := enabledVault(t, orchard)
			w.serve(root)
			c := w.claudeIn(root, "--permission-mode", mode)
			c.prompt("write one", callWrite(filepath.Join(root, "One.md"), "unreviewed"))
			wantAll(t, readFile(t, root, "One.md"), "unreviewed")

			w.run("config", "--vault", root, "review", "true")
			turn := c.begin("write two", callWrite(filepath.Join(root, "Two.md"), "reviewed"))
			c.answer("Opened changes in Obsidian", "Enter")
			c.finish(turn)
			wantAll(t, readFile(t, root, "Two.md"), "reviewed")
		})
	}
}

func TestWithNobodyToReviewAnEditIsRefused(t *testing.T) {
	w, root := enabledVault(t, orchard)
	w.serve(root)
	w.run("config", "review", "true")
	pears := filepath.Join(root, "Pears.md")
	requests := w.claudePrint("edit", callRead(pears), callEdit(pears, "ripen", "rot"), callWrite(filepath.Join(root, "tool.py"), "pass"))
	wantAll(t, requests[2].news(), "Review every edit")
	wantAll(t, readFile(t, pears), "ripen")
	wantAll(t, readFile(t, root, "tool.py"), "pass")
}

func TestAHookOutsideAVaultEndsBeforeTheLibrariesAreSetUp(t *testing.T) {
	w, root := enabledVault(t, orchard)
	for folder, want := range map[string]bool{root: true, w.tmp: false} {
		cmd := w.with("GODEBUG=inittrace=1").command(binary, "hook")
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name": "Stop", "cwd": %q}`, folder))
		trace, err := cmd.CombinedOutput()
		if must(t, err); strings.Contains(string(trace), "init net ") != want {
			t.Errorf("in %s, want the init of net: %v; got:\n%s", folder, want, trace)
		}
	}
}

func TestTheHookAlwaysExitsZero(t *testing.T) {
	w, _ := enabledVault(t, orchard)
	sidecartest.Write(t, w.home, ".vaultlink/settings.json", "{")
	for _, args := range [][]string{{"hook"}, {"hook", "--unknown", "extra"}} {
		for _, input := range []string{"", "{", `{"hook_event_name": "UserPromptSubmit", "prompt": "[[Pears]]"}`} {
			cmd := w.command(binary, args...)
			cmd.Stdin = strings.NewReader(input)
			if got := spawn(t, cmd).wait(); got != (result{}) {
				t.Errorf("%q given %q: %+v", args, input, got)
			}
		}
	}
}
