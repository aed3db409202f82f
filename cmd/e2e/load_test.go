//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/editor/editortest"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

var soakTime = flag.Duration("soak", 20*time.Second, "how long the load test lasts")

const (
	soakVaults = 20
	soakAgents = 50
	soakHubs   = 100
)

// A churn is a vault whose notes keep changing. A note's text follows from its
// version, so the right answer is known whenever no write overlaps the question.
type churn struct {
	root         string
	client       *control.Client
	begun, ended []atomic.Int64 // each note's version
	latest       atomic.Int64   // the note last written
	writes       atomic.Int64
	checked      atomic.Int64
	waits        stopwatch
}

func churnPath(note int64) string { return fmt.Sprintf("Folder %d/Note %d.md", note%10, note) }
func churnHub(note, version int64) string {
	return fmt.Sprint("Hub ", (note+version)%soakHubs)
}
func churnWord(note, version int64) string { return fmt.Sprintf("n%dv%dend", note, version) }

func churnText(note, version int64) string {
	return fmt.Sprintf("It says %s and links to [[%s]].\n\n%s", churnWord(note, version), churnHub(note, version), strings.Repeat("Filler words. ", 70)+"End.")
}

func newChurn(w *world, name string, notes int64) *churn {
	c := &churn{root: namedVault(w, name), begun: make([]atomic.Int64, notes), ended: make([]atomic.Int64, notes)}
	for note := range notes {
		sidecartest.Write(w.t, c.root, churnPath(note), churnText(note, 0))
	}
	for hub := range int64(soakHubs) {
		sidecartest.Write(w.t, c.root, churnHub(hub, 0)+".md", "A hub.\n")
	}
	w.run("enable", c.root)
	return c
}

// write saves a note in one of the three ways that editors do.
func (c *churn) write() error {
	note := rand.Int64N(int64(len(c.begun)))
	version := c.begun[note].Add(1)
	path, text := filepath.Join(c.root, churnPath(note)), []byte(churnText(note, version))
	var err error
	switch c.writes.Add(1) % 3 {
	case 0:
		err = os.WriteFile(path, text, 0o644)
	case 1:
		err = errors.Join(os.WriteFile(path+".tmp", text, 0o644), os.Rename(path+".tmp", path))
	case 2:
		err = errors.Join(os.Remove(path), os.WriteFile(path, text, 0o644))
	}
	c.ended[note].Store(version)
	c.latest.Store(note)
	return err
}

// ask asks about the note that has just been written, which a stale index would get wrong.
func (c *churn) ask(agent *live.Agent) error {
	note := c.latest.Load()
	version, name := c.ended[note].Load(), churnPath(note)
	questions := []struct {
		tool      string
		arguments object
		part      string
		holds     bool
	}{
		{"getNoteExpanded", object{"path": name}, churnWord(note, version), true},
		{"searchNotes", object{"query": churnWord(note, version)}, name, true},
		{"searchNotes", object{"query": churnWord(note, version-1)}, name, false},
		{"getBacklinks", object{"path": churnHub(note, version), "limit": 100}, name, true},
		{"getBacklinks", object{"path": churnHub(note, version+soakHubs-1), "limit": 100}, name, false},
		{"getDiagnostics", object{"uri": name}, "Hub", false},
	}
	q, asked := questions[rand.IntN(len(questions))], time.Now()
	blocks, err := agent.CallAsModel(q.tool, q.arguments)
	c.waits.since(asked)
	agent.Received()
	if c.begun[note].Load() != version && !errors.Is(err, live.ErrHungUp) {
		return nil
	}
	if c.checked.Add(1); err != nil || strings.Contains(blocks[0], q.part) != q.holds {
		return fmt.Errorf("%s %v at version %d gave %q, %w", q.tool, q.arguments, version, blocks, err)
	}
	return nil
}

// A crowd runs the parts of a load until its time is up, or one of them fails.
type crowd struct {
	sync.WaitGroup
	t    *testing.T
	ctx  context.Context
	stop context.CancelFunc
}

// every catches up after a delay, so that the rate holds on a busy machine.
func (c *crowd) every(gap time.Duration, work func() error) {
	c.Go(func() {
		for due := time.Now().Add(rand.N(gap)); c.ctx.Err() == nil; due = due.Add(gap) {
			time.Sleep(time.Until(due))
			if err := work(); err != nil {
				c.t.Error(err)
				c.stop()
			}
		}
	})
}

// addAgent adds one that now and then hangs up and comes back.
func (c *crowd) addAgent(vault *churn, gap time.Duration) (hangUp func()) {
	agent := live.Connect(c.t, vault.client, "claude-code")
	c.every(gap, func() error {
		if rand.IntN(50) == 0 {
			agent.Close()
			agent = live.Connect(c.t, vault.client, "claude-code")
		}
		return vault.ask(agent)
	})
	return func() { agent.Close() }
}

// hook runs the hook for an event of a shell command, and gives its output.
func (w *world) hook(event string, fields object) string {
	input := object{"hook_event_name": event, "session_id": "s", "tool_name": "Bash", "tool_use_id": "u", "cwd": w.dir}
	maps.Copy(input, fields)
	data, _ := json.Marshal(input)
	cmd := w.command(binary, "hook")
	cmd.Stdin = strings.NewReader(string(data))
	output, err := cmd.Output()
	if err != nil {
		w.t.Errorf("the hook failed: %v", err)
	}
	return string(output)
}

// addUser adds one who types, selects and prompts, so that turns are recorded too.
func (c *crowd) addUser(w *world, vault *churn) (hangUp func()) {
	plugin, turn := editortest.Connect(c.t, vault.client.Status.Port, vault.client.Token), 0
	c.every(2*time.Second, func() error {
		turn++
		typed := fmt.Sprintf("![[Note %d]]", vault.latest.Load())
		plugin.Notify("buffer", object{"path": "A.md", "text": typed, "unsaved": true})
		plugin.Notify("selected", object{"path": "A.md", "text": typed, "end": object{"character": len(typed)}})
		for _, event := range []string{"UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolBatch", "Stop"} {
			w.in(vault.root).hook(event, object{"prompt": typed, "prompt_id": fmt.Sprint(turn), "tool_response": object{"stdout": "done"}})
		}
		return nil
	})
	return plugin.Close
}

func TestUnderLoadAnswersStayRightAndUsageFlat(t *testing.T) {
	w := withoutBus(newWorld(t))
	busy := newChurn(w, "Busy", 1000)
	vaults := []*churn{busy}
	for len(vaults) < soakVaults {
		vaults = append(vaults, newChurn(w, fmt.Sprint("Quiet ", len(vaults)), 100))
	}
	tray := w.start("tray", "--headless")
	var clients []*control.Client
	for _, vault := range vaults {
		await(t, "a sidecar", func() bool { return w.sidecar(vault.root).Status.State == control.StateReady })
		vault.client = w.sidecar(vault.root)
		clients = append(clients, vault.client)
	}
	idle := usageOf(t, clients...)

	load := &crowd{t: t}
	load.ctx, load.stop = context.WithCancel(t.Context())
	defer load.Wait()
	defer load.stop()
	hangUps := []func(){load.addUser(w, busy)}
	for range soakAgents {
		hangUps = append(hangUps, load.addAgent(busy, 250*time.Millisecond))
	}
	for _, quiet := range vaults[1:] {
		load.every(time.Second, quiet.write)
		hangUps = append(hangUps, load.addAgent(quiet, time.Second))
	}
	load.every(10*time.Millisecond, busy.write)

	var ofBusy, ofQuiet, ofTray []usage
	for range 40 {
		if time.Sleep(*soakTime / 40); t.Failed() {
			return
		}
		ofBusy, ofQuiet = append(ofBusy, usageOf(t, clients[0])), append(ofQuiet, usageOf(t, clients[1:]...))
		ofTray = append(ofTray, usageOfProcess(t, tray.pid()))
	}
	load.stop()
	load.Wait()
	for _, hangUp := range hangUps {
		hangUp()
	}
	t.Logf("the busy vault: %d writes; %v; %d checked", busy.writes.Load(), &busy.waits, busy.checked.Load())
	if int(busy.checked.Load()) < len(busy.waits.times)/2 {
		t.Error("too few answers could be checked")
	}
	wantFlat(t, "the busy sidecar", ofBusy)
	wantFlat(t, "the other sidecars", ofQuiet)
	wantFlat(t, "the tray", ofTray)
	t.Logf("all sidecars: before %v; after %v", idle, wantReleased(t, idle, clients...))
}
