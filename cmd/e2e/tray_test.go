//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"html"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"vaultlink/assets"
	"vaultlink/sidecar/agents"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/sidecartest"
)

const oddName = `it's $(x) & 100% "y"`

// startWork starts a tray that serves one vault.
func startWork(t *testing.T) (d *desktop, tray *process, root string) {
	d = newDesktop(newWorld(t))
	root = namedVault(d.world, "my notes/Work")
	listVaults(d.world, root)
	d.run("enable", root)
	tray = d.start()
	d.shows("● Work: ready")
	return d, tray, root
}

func TestTrayFromTickToTheModel(t *testing.T) {
	d := newDesktop(newWorld(t))
	const name = oddName + " a_b"
	root := namedVault(d.world, name)
	for path, text := range map[string]string{
		"Plan.md":   "See ![[Embed]], [[Linked]] and [[Secret]].\n",
		"Embed.md":  "Embedded words.\n",
		"Linked.md": "# Linked\n\nSummary words.\n",
		"Back.md":   "Backlink words on [[Plan]].\n",
		"Secret.md": "---\nprivate: true\n---\nPrivate words.\n",
	} {
		sidecartest.Write(t, root, path, text)
	}
	listVaults(d.world, root)
	tray := d.start()
	d.shows("○ " + name + ": off")
	off := d.pixels()

	d.click("○ " + name + ": off > [ ] Enabled")
	wantAll(t, d.notified("Enabled")[0], "Reload Obsidian", "Installed the Claude Code plugin")
	d.click("● " + name + ": ready > Copy launch line")
	c := d.claudeByLine(d.written("clipboard", " claude"), root)
	d.shows("● " + name + ": 1 agent")
	if d.pixels() == off {
		t.Error("the icon did not change")
	}
	d.run("select", filepath.Join(root, "Plan.md"), "--lines", "1-1")
	c.expect("selected")
	first := c.prompt("what is this")[0]
	wantAll(t, first.news(), "Embedded words", "Summary words", "Backlink words")
	wantNone(t, first.raw, "Private words")
	wantAll(t, d.run("status"), "1 agent", "reload Obsidian")

	d.click("Quit")
	tray.succeed()
	if left := locksOf(d.world); len(left) > 0 || statusOf(d.world, root).PID != 0 {
		t.Errorf("Quit left a sidecar, or the locks %q", left)
	}
}

func TestTrayFollowsObsidiansList(t *testing.T) {
	d := newDesktop(newWorld(t))
	d.start()
	d.shows("no vaults yet; open one in Obsidian, or add a folder")
	first, second := namedVault(d.world, "a/Notes"), namedVault(d.world, "b/Notes")
	listVaults(d.world, second)
	d.shows("○ Notes: off")
	listVaults(d.world, first, second)
	d.click("○ Notes (b): off > [ ] Enabled")
	d.click("● Notes (b): ready > Copy launch line")
	wantAll(t, d.written("clipboard", " claude"), second, fmt.Sprint(statusOf(d.world, second).Port))
	d.shows("○ Notes (a): off")
	d.click("● Notes (b): ready > [x] Enabled")
	d.shows("○ Notes (b): off")
	listVaults(d.world, first)
	d.shows("○ Notes: off")
	if _, left := d.menu()["○ Notes (b): off"]; left {
		t.Error("a vault that Obsidian forgot is still shown")
	}
}

func TestTrayWaitsOutARewriteOfObsidiansList(t *testing.T) {
	d, tray, root := startWork(t)
	list := filepath.Join(d.home, ".config/obsidian/obsidian.json")
	other := namedVault(d.world, "Other")
	file, err := os.Create(list)
	must(t, err)
	time.Sleep(20 * time.Millisecond) // long enough for the tray to see it empty
	_, err = fmt.Fprintf(file, `{"vaults":{"a":{"path":%q},"b":{"path":%q}}}`, root, other)
	must(t, errors.Join(err, file.Close()))
	d.shows("○ Other: off")
	wantNone(t, tray.stderr.String(), "cannot read")

	must(t, os.Truncate(list, 1))
	d.notified("cannot read Obsidian's vaults")
}

func TestTraySaysWhyItCannotStart(t *testing.T) {
	d := newDesktop(newWorld(t))
	sidecartest.Write(t, d.home, ".vaultlink/run", "in the way")
	if r := d.try(); r.code != 2 {
		t.Errorf("got %+v", r)
	}
	d.notified("cannot use the run folder")
}

func TestTrayVaultItems(t *testing.T) {
	d, _, root := startWork(t)
	const work = "● Work: ready > "
	for label, flags := range map[string]string{"any folder": "--here", "vcoder": "--agent=vcoder", "opencode": "--agent=opencode"} {
		_ = os.Remove(filepath.Join(d.home, "clipboard"))
		d.click(work + "More launch lines > " + label)
		if copied, want := d.written("clipboard", " "), d.run("launch-line", root, flags); copied+"\n" != want {
			t.Errorf("%s copied %q, want %q", label, copied, want)
		}
	}
	before := statusOf(d.world, root)
	wantAll(t, readFile(t, d.home, fmt.Sprintf(".vcoder/ide/%d.lock", before.Port)), root)

	link := filepath.Join(d.home, "link")
	must(t, os.Symlink(root, link))
	listVaults(d.world, filepath.Join(d.home, "other"), link)
	d.click(work + "Open in Obsidian")
	d.written("opened", "obsidian://open?vault=1\n")
	d.click(work + "Recent changes")
	d.notified("`vaultlink changes`")
	d.click(work + "[ ] Review every edit")
	d.shows(work + "[x] Review every edit")
	wantAll(t, d.run("config", "--vault", root, "review"), "on")
	d.click(work + "[ ] Pause sharing")
	d.click("● Work: paused > [x] Pause sharing")
	d.click(work + "Restart")
	if after := awaitSidecar(d.world, root, before.PID); after.Port != before.Port {
		t.Errorf("Restart moved the port from %d to %d", before.Port, after.Port)
	}
}

func TestTraySetUpItems(t *testing.T) {
	d, _, _ := startWork(t)
	d.click("[ ] Start at login")
	d.shows("[x] Start at login")
	d.run("autostart", "off")
	d.shows("[ ] Start at login")
	d.click("Open logs")
	d.written("opened", d.home+"/.vaultlink/logs\n")
	for _, agent := range agents.All() {
		must(t, os.RemoveAll(filepath.Join(filepath.Dir(d.home), "bin", agent.Command)))
	}
	d.click("Check set-up")
	d.notified("is in order")
	d.written("opened", "set-up.txt")
	wantAll(t, readFile(t, d.home, ".vaultlink/logs/set-up.txt"), "Work", "warn  agent")

	sidecartest.Write(t, d.home, "plain/A.md", "text\n")
	fakeProgram(d.world, "zenity", `echo "$HOME/plain"`)
	d.click("Add a folder…")
	d.click("● plain: ready > Open in Obsidian")
	d.notified("Open folder as vault")
}

func TestTrayShowsTheLineWhenTheClipboardFails(t *testing.T) {
	d, _, root := startWork(t)
	line := strings.TrimSpace(d.run("launch-line", root))
	for cause, script := range map[string]string{"does not answer": "exec sleep 30", "cannot be reached": "exit 1"} {
		fakeProgram(d.world, "xclip", script)
		d.click("● Work: ready > Copy launch line")
		notice := d.notified(cause)[0]
		wantAll(t, html.UnescapeString(notice), line)
		wantNone(t, notice, "&&") // the body is markup
		d.shows(line)
		if r := d.try("launch-line", root, "--copy"); r.code != 2 || r.stdout != line+"\n" || !strings.Contains(r.stderr, cause) {
			t.Errorf("launch-line --copy gave %+v", r)
		}
	}
}

func TestTrayKeepsTheRestrictionsOfAMovedVault(t *testing.T) {
	d, _, root := startWork(t)
	d.run("config", "--vault", root, "private", "Journal/**")
	d.run("pause", root)
	moved := filepath.Join(d.home, "Job")
	must(t, os.Rename(root, moved))
	listVaults(d.world, moved)
	d.shows("▲ Work: fault")
	d.click("○ Job: off > [ ] Enabled")
	d.shows("● Job: paused")
	wantAll(t, d.run("config", "--vault", moved, "private"), "Journal/**")
	if notices := d.notified("is missing"); len(notices) != 1 {
		t.Errorf("got %q", notices)
	}
	d.click("▲ Work: fault > [x] Enabled")
	await(t, "the old place to be forgotten", func() bool { return statusOf(d.world, root).Path == "" })
}

func TestTrayKeepsServingOnDamagedSettings(t *testing.T) {
	d, _, root := startWork(t)
	pid, good := statusOf(d.world, root).PID, readFile(t, d.home, ".vaultlink/settings.json")
	sidecartest.Write(t, d.home, ".vaultlink/settings.json", "{")
	d.notified("is damaged")
	if r := d.try("status"); r.code != 2 || !strings.Contains(r.stderr, "is damaged") {
		t.Errorf("status gave %+v", r)
	}
	sidecartest.Write(t, d.home, ".vaultlink/settings.json", good)
	if awaitSidecar(d.world, root, 0).PID != pid {
		t.Error("the sidecar was restarted")
	}
}

func TestTrayOpensRecentChangesInObsidian(t *testing.T) {
	d, _, root := startWork(t)
	sidecar := d.sidecar(root)
	dialer := websocket.Dialer{Subprotocols: []string{"vaultlink", "token." + sidecar.Token}}
	plugin, response, err := dialer.Dial("ws://"+control.Address(sidecar.Status.Port)+"/editor?version="+assets.Version, nil)
	must(t, err)
	defer response.Body.Close()
	defer plugin.Close()
	d.click("● Work: ready, Obsidian connected > Recent changes")
	must(t, plugin.SetReadDeadline(time.Now().Add(patience)))
	for message := (struct{ Method string }{}); !strings.Contains(strings.ToLower(message.Method), "changes"); {
		must(t, plugin.ReadJSON(&message))
	}
	await(t, "the hint to go", func() bool { return !strings.Contains(d.run("status"), "reload Obsidian") })
}

func TestTrayOfTheDemoShowsOnlyItsVault(t *testing.T) {
	d := newDesktop(newWorld(t))
	listVaults(d.world, namedVault(d.world, "Work"))
	gone := namedVault(d.world, "Gone")
	d.run("pause", gone)
	must(t, os.RemoveAll(gone))
	demo := d.start("demo")
	d.shows("● Sample: ready")
	d.shows("Quit")
	wantNone(t, fmt.Sprint(slices.Collect(maps.Keys(d.menu()))), "Work", "[ ]", "no vaults")
	d.click("Quit")
	demo.succeed()
}
