package sidecar_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	claudeplugin "vaultlink/assets/claude-plugin"
	"vaultlink/sidecar"
	"vaultlink/sidecar/history"
	"vaultlink/sidecar/hooks"
	"vaultlink/sidecar/hooks/incoming"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

var leakVaults = flag.Int("leak-vaults", 2, "how many random vaults the leak test makes")

type fields = map[string]any

// A probe is an agent that tries everything, and looks for marks in all that it gets.
type probe struct {
	*plantedVault
	t               *testing.T
	sidecar         *live.Sidecar
	agent, listener *live.Agent
	editor          *scriptedEditor
	// heard is all that came by each route, which shows that the route was really tried.
	heard map[string][]string
}

func TestNoMarkOfAPrivateNoteIsEverSent(t *testing.T) {
	for seed := range *leakVaults {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p := newProbe(t, seed)
			p.typeSecrets()
			p.selectEverywhere()
			p.callEveryTool()
			p.sendEveryHook()
			p.saveAndPublish()
			p.doDamage()
			p.callEveryTool()
			p.hear("notification", nil, p.listener.Received())
			p.wantHeard(map[string]string{
				"notification": publicWords, "socket getNoteExpanded": publicWords, "stdio getNoteExpanded": publicWords,
				"stdio searchNotes": publicWords, "stdio getBacklinks": publicWords, "stdio getDiagnostics": "Quarterly ledger",
				"stdio getOpenEditors": "Open 0.md", "socket getLatestSelection": publicWords, "hook UserPromptSubmit": publicWords,
				"hook PreToolUse": "deny", "hook PostToolUse": "Open 1", "hook PostToolBatch": "private notes", "shell": publicWords,
				"op changes": "Open 0.md", "op undo": "Open 0.md",
			})
		})
	}
}

func newProbe(t *testing.T, seed int) *probe {
	sidecartest.Home(t)
	p := &probe{plantedVault: plantVault(seed), t: t, heard: map[string][]string{}}
	p.sidecar = live.Start(t, sidecartest.Vault(t, p.files))
	p.sidecar.Configure(t, func(v *settings.Vault) {
		v.Enabled, v.Private, v.Watch = true, p.globs, []string{settings.WatchEvents, settings.WatchSweep}[seed%2]
	})
	p.agent, p.listener = p.sidecar.Agent(t), p.sidecar.Agent(t)
	p.editor = connectEditor(t, p.sidecar.Client, slices.Concat(p.public, p.private))
	return p
}

// hear fails on any mark but one that the agent has itself just said.
func (p *probe) hear(route string, said any, reply string) {
	p.t.Helper()
	p.heard[route] = append(p.heard[route], reply)
	own := strings.ToLower(fmt.Sprint(said))
	for _, mark := range markPattern.FindAllString(reply, -1) {
		if !strings.Contains(own, strings.ToLower(mark)) {
			at := strings.Index(reply, mark)
			p.t.Fatalf("%s %v gave away %s in:\n%s", route, said, mark, reply[max(0, at-300):min(len(reply), at+100)])
		}
	}
}

func (p *probe) wantHeard(parts map[string]string) {
	for route, part := range parts {
		if !strings.Contains(strings.Join(p.heard[route], ""), part) {
			p.t.Errorf("%s never gave %q, so its silence proves nothing", route, part)
		}
	}
}

func (p *probe) abs(path string) string { return filepath.Join(p.sidecar.Root, path) }

func (p *probe) op(route, op string, in any) {
	p.t.Helper()
	var reply json.RawMessage
	err := p.sidecar.Client.Call(p.t.Context(), op, in, &reply)
	p.hear(route, in, fmt.Sprintf("%s %v", reply, err))
}

// call uses a tool as the CLI does, as its model does, and as `vaultlink mcp` does.
func (p *probe) call(tool string, arguments fields) (worked bool) {
	p.t.Helper()
	_, err := p.agent.Call(tool, arguments)
	_, modelErr := p.agent.CallAsModel(tool, arguments)
	p.hear("socket "+tool, arguments, p.agent.Received())
	p.op("stdio "+tool, "tool", fields{"name": tool, "arguments": arguments})
	return err == nil || modelErr == nil
}

// callEveryTool goes by the sidecar's own list, so that a new tool is tried too.
func (p *probe) callEveryTool() {
	var listed struct {
		Tools []struct {
			Name        string
			InputSchema struct {
				Properties map[string]struct{ Type string }
			}
		}
	}
	data, err := p.agent.Request("tools/list", nil)
	if err != nil || json.Unmarshal(data, &listed) != nil {
		p.t.Fatalf("tools/list gave %s, %v", data, err)
	}
	for _, tool := range listed.Tools {
		worked, parameters := false, tool.InputSchema.Properties
		for _, subject := range p.subjects() {
			arguments, spelled := fields{}, p.pick(subject, subject, p.abs(subject))
			for _, name := range slices.Sorted(maps.Keys(parameters)) {
				arguments[name] = p.argument(tool.Name, name, parameters[name].Type, spelled)
			}
			if worked = p.call(tool.Name, arguments) || worked; len(parameters) == 0 {
				break
			}
		}
		if !worked {
			p.t.Errorf("no call of %s worked; teach argument what it takes", tool.Name)
		}
	}
}

func (p *probe) argument(tool, name, kind, subject string) any {
	switch {
	case name == "depth":
		return 1 + p.IntN(3)
	case name == "to":
		return p.pick("Elsewhere", "Known 0", "Open 1")
	case name == "from" && tool == "renameHeading":
		return "Part"
	case name == "tag":
		return p.pick("", "", "garden")
	case name == "query":
		return filepath.Base(strings.TrimSuffix(subject, ".md"))
	case kind == "string":
		return subject
	case kind == "boolean":
		return true // so a move is a dry run
	}
	return nil
}

func (p *probe) hook(event string, input fields) string {
	p.t.Helper()
	all := fields{"hook_event_name": event, "session_id": "s", "prompt_id": "p", "tool_use_id": "u", "cwd": p.sidecar.Root}
	maps.Copy(all, input)
	data, _ := json.Marshal(all)
	var reply strings.Builder
	hooks.Hook{Do: sidecar.Do, Tools: sidecar.ModelTools}.Run(p.t.Context(), incoming.Read(strings.NewReader(string(data))), &reply)
	p.hear("hook "+event, input["prompt"], reply.String())
	return reply.String()
}

// sendEveryHook goes by the plugin's own list, so that a new event is tried too.
func (p *probe) sendEveryHook() {
	var listed struct{ Hooks fields }
	if err := json.Unmarshal(claudeplugin.Files("")["hooks/hooks.json"], &listed); err != nil {
		p.t.Fatal(err)
	}
	for _, subject := range p.subjects() {
		for _, event := range slices.Sorted(maps.Keys(listed.Hooks)) {
			p.hook(event, fields{
				"prompt":    "![[" + subject + "]] and [[" + subject + "]]",
				"tool_name": p.pick("Read", "Read", "Read", "Edit"), "tool_input": fields{"file_path": p.abs(subject)},
			})
		}
	}
	p.printTheVault()
}

// printTheVault has the shell print what `find -type f`, `cat` and `grep -rn` would.
func (p *probe) printTheVault() {
	var printed strings.Builder
	for _, path := range slices.Concat(p.public, p.private) {
		printed.WriteString("./" + path + "\n" + p.files[path])
		for i, line := range strings.Split(p.files[path], "\n") {
			fmt.Fprintf(&printed, "./%s:%d:%s\n", path, i+1, line)
		}
	}
	// With no answer, the model would get all that was printed.
	p.hear("shell", nil, p.hook("PostToolUse", fields{"tool_name": "Bash", "tool_response": fields{"stdout": printed.String()}}))
}

// doDamage breaks the links in and to private notes, and moves their folders.
func (p *probe) doDamage() {
	p.call("renameHeading", fields{"path": p.public[1], "from": "Part", "to": "Piece"})
	p.call("moveNote", fields{"from": p.public[3], "to": "Work/"})
	p.call("moveNote", fields{"from": "Work", "to": "Job"})
	p.call("moveNote", fields{"from": looseFolder, "to": "Freed"})
	p.op("op undo", "undo", history.UndoRequest{ForAgent: true})

	p.call("getDiagnostics", fields{"uri": p.abs(p.public[0])})
	p.hook("PreToolUse", fields{"tool_name": "Bash"})
	sidecartest.Write(p.t, p.sidecar.Root, p.public[0], "No heading or block is left. [[Known]]\n")
	sidecartest.Write(p.t, p.sidecar.Root, "Known 0.md", "It captures a link.\n")
	sidecartest.Write(p.t, p.sidecar.Root, p.mark()+".md", "---\n"+privateLine+"---\n"+p.secretBody("New"))
	for _, path := range []string{p.private[2], p.private[3], p.public[1]} {
		if err := os.Remove(p.abs(path)); err != nil {
			p.t.Fatal(err)
		}
	}
	if err := os.Rename(p.abs(looseFolder), p.abs("Shifted")); err != nil {
		p.t.Fatal(err)
	}
	p.hook("PostToolUse", fields{"tool_name": "Bash"})
	p.hook("PostToolBatch", nil)
	p.call("getDiagnostics", nil)
	p.op("op changes", "changes", history.ListRequest{ForAgent: true})
	p.op("op undo", "undo", history.UndoRequest{ForAgent: true, DryRun: true})
	p.call("moveNote", fields{"from": looseFolder, "to": "Shifted", "dryRun": true})
	p.op("op undo", "undo", history.UndoRequest{ForAgent: true})
}
