//go:build e2e

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/google/go-cmp/cmp"

	"vaultlink/sidecar/history"
	"vaultlink/sidecar/sidecartest"
)

var killCount = flag.Int("kills", 10, "how many kills must land mid-work in each kill test")

// treeOf gives the files and folders under root; a folder's name ends in a slash.
func treeOf(t testing.TB, root string) map[string]string {
	t.Helper()
	tree := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			tree[path+"/"] = ""
		} else if err == nil {
			tree[path] = readFile(t, root, path)
		}
		return err
	}))
	return tree
}

func wantTree(t testing.TB, root string, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, treeOf(t, root)); diff != "" {
		t.Fatal(diff)
	}
}

// A killer kills work at a random one of the changes that it makes on the disk.
// A random time would mostly fall before the first or after the last.
type killer struct {
	*world
	random  *rand.Rand
	changes int // the most that the work has been seen to make
}

// repeatKills makes trials until enough of their kills have landed mid-work.
func repeatKills(w *world, trial func(*killer) (midWork bool)) {
	k := &killer{world: w, random: rand.New(rand.NewPCG(1, 2))}
	landed, trials := 0, 0
	for ; landed < *killCount; trials++ {
		if trials > 100**killCount {
			w.t.Fatalf("only %d of %d kills landed mid-work", landed, trials)
		}
		if trial(k) {
			landed++
		}
	}
	w.t.Logf("%d kills landed mid-work, in %d trials, among up to %d changes", landed, trials, k.changes)
}

// interrupt runs a command, and kills the sidecar that serves it or else the command itself.
func (k *killer) interrupt(sidecar *process, args ...string) {
	watcher, err := fsnotify.NewWatcher()
	must(k.t, err)
	defer watcher.Close()
	for path := range treeOf(k.t, k.home) {
		if strings.HasSuffix(path, "/") {
			must(k.t, watcher.Add(filepath.Join(k.home, path)))
		}
	}
	seen, fatal := 0, math.MaxInt // the first trial only counts
	if k.changes > 0 {
		fatal = 1 + k.random.IntN(k.changes)
	}
	command := k.start(args...)
	victim := command
	if sidecar != nil {
		victim = sidecar
	}
	for seen < fatal && command.running() {
		select {
		case event := <-watcher.Events:
			if seen++; seen < fatal && event.Has(fsnotify.Create) {
				_ = watcher.Add(event.Name) // it may be a folder
			}
		case <-command.ended:
		case <-time.After(patience):
			k.t.Fatalf("%q hangs", args)
		}
	}
	victim.signal(os.Kill)
	victim.wait()
	command.wait()
	k.changes = max(k.changes, seen)
}

// maybeServe starts a sidecar for half of the trials.
func (k *killer) maybeServe(root string) *process {
	if k.random.IntN(2) == 0 {
		return nil
	}
	return k.serve(root)
}

func TestKillsDuringSettingsWrites(t *testing.T) {
	w := newWorld(t)
	root, folder := namedVault(w, "Vault"), filepath.Join(w.home, ".vaultlink")
	set := func(glob string) []string { return []string{"config", "--vault", root, "private", glob} }
	w.run(set("New/**")...)
	after := treeOf(t, folder)
	w.run(set("Old/**")...)
	before := treeOf(t, folder)
	repeatKills(w, func(k *killer) bool {
		k.interrupt(nil, set("New/**")...)
		left := treeOf(t, folder)
		if now := left["settings.json"]; now != before["settings.json"] && now != after["settings.json"] {
			t.Fatalf("the settings are torn: %q", now)
		}
		w.run(set("Old/**")...)
		wantTree(t, folder, before)
		return len(left) > len(before)
	})
}

func TestKillsDuringInstalls(t *testing.T) {
	w := withoutBus(newWorld(t))
	root := namedVault(w, "Vault")
	sidecartest.Write(t, root, ".obsidian/community-plugins.json", `["other"]`)
	sidecartest.Write(t, w.home, ".claude/ide/1.lock", "another program's")
	verbs, states := []string{"enable", "disable"}, map[string]map[string]string{}
	for _, verb := range verbs {
		w.run(verb, root)
		states[verb] = treeOf(t, w.home)
	}
	now := 1
	repeatKills(w, func(k *killer) bool {
		k.interrupt(nil, verbs[1-now], root)
		left := treeOf(t, w.home)
		now = k.random.IntN(2) // finish it, or take it back
		w.run(verbs[now], root)
		wantTree(t, w.home, states[verbs[now]])
		return !maps.Equal(left, states["enable"]) && !maps.Equal(left, states["disable"])
	})
}

// linkedVault has notes that link to Target.md, each long enough to be torn.
func linkedVault(w *world) string {
	root := namedVault(w, "Vault")
	sidecartest.Write(w.t, root, "Target.md", "# Part\n\nThe target links to [a note](A.md).\n")
	for i := range 12 {
		text := strings.Repeat(fmt.Sprintf("Line of note %d about [[Target#Part]].\r\n", i), 200)
		sidecartest.Write(w.t, root, fmt.Sprintf("Folder %d/Note %d.md", i%3, i), text)
	}
	return root
}

func turnsOf(w *world, root string) (turns []history.Turn) {
	w.t.Helper()
	must(w.t, json.Unmarshal([]byte(w.run("changes", root, "--json")), &turns))
	return turns
}

// journalOf lists what is in the journal's folders but their locks.
func journalOf(w *world) []string {
	found, err := filepath.Glob(filepath.Join(w.home, ".vaultlink/journal/*/*"))
	must(w.t, err)
	return slices.DeleteFunc(found, func(path string) bool { return filepath.Base(path) == "lock" })
}

// killRewrites kills a command that takes the vault from one state to another.
// The next start must give either the first with the history as it was, or the
// second with one more turn, whose undo gives the first again.
func killRewrites(w *world, root string, args ...string) {
	t, before := w.t, sidecartest.Files(w.t, root)
	w.run(args...)
	after := sidecartest.Files(t, root)
	w.run("undo", "--yes")
	repeatKills(w, func(k *killer) bool {
		tree, turns := treeOf(t, root), len(turnsOf(w, root))
		k.interrupt(k.maybeServe(root), args...)
		midWork := len(journalOf(w)) > 0
		if next := k.maybeServe(root); next != nil {
			next.signal(os.Interrupt)
			next.succeed()
			if left, _ := filepath.Glob(filepath.Join(w.home, ".vaultlink/run/*.json*")); len(left)+len(locksOf(w)) > 0 {
				t.Fatalf("left behind: %q %q", left, locksOf(w))
			}
		}
		added := len(turnsOf(w, root)) - turns
		if left := journalOf(w); len(left) > 0 {
			t.Fatalf("left behind: %q", left)
		}
		switch done := maps.Equal(sidecartest.Files(t, root), after); {
		case !done && added == 0:
			wantTree(t, root, tree)
		case done && added == 1:
			w.run("undo", "--yes")
			if diff := cmp.Diff(before, sidecartest.Files(t, root)); diff != "" {
				t.Fatal(diff)
			}
		default:
			t.Fatalf("the work is done: %t; but the history has %d more turns", done, added)
		}
		return midWork
	})
}

func TestKillsDuringMoves(t *testing.T) {
	w := newWorld(t)
	root := linkedVault(w)
	killRewrites(w.in(root), root, "move", "Target.md", "New/Deep/Renamed.md")
}

// agentTurn has the running sidecar record what a shell command does.
func agentTurn(w *world, root, script string) {
	w.t.Helper()
	tell := func(name string) {
		event := history.Event{Name: name, Session: "s", PromptID: script, ToolUseID: "u", Tool: "Bash"}
		must(w.t, w.sidecar(root).Call(w.t.Context(), "hook", event, nil))
	}
	tell("PreToolUse")
	spawn(w.t, w.in(root).command("sh", "-ec", script)).succeed()
	tell("PostToolUse")
}

func TestKillsDuringUndos(t *testing.T) {
	w := withoutBus(newWorld(t))
	root := linkedVault(w)
	sidecar := w.serve(root)
	agentTurn(w, root, `sed -i s/Line/Row/ "Folder 0"/*; rm -r "Folder 1"; mv "Folder 2" Moved; echo new >New.md`)
	sidecar.signal(os.Interrupt)
	sidecar.succeed()
	killRewrites(w.in(root), root, "undo", "1", "--yes")
}
