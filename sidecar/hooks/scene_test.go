package hooks_test

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"vaultlink/sidecar"
	"vaultlink/sidecar/hooks"
	"vaultlink/sidecar/hooks/incoming"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
)

type object = map[string]any

var notes = map[string]string{
	"Plan.md":     "See [[Pears]] and [[Wages]].\n",
	"Pears.md":    "Pears ripen off the tree.\n",
	"Calendar.md": "February is for the [[Plan]].\n",
	"Wages.md":    "---\nprivate: true\n---\nThe picker earns 31 crowns.\n",
}

// A scene is an agent that started in an enabled vault.
type scene struct {
	t         *testing.T
	ctx       context.Context
	root, cwd string
}

type said struct {
	HookEventName, AdditionalContext             string
	PermissionDecision, PermissionDecisionReason string
	UpdatedToolOutput                            object
}

func newScene(t *testing.T, files map[string]string) *scene {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, files)
	s := &scene{t, t.Context(), root, root}
	s.configure(func(v *settings.Vault) { v.Enabled = true })
	return s
}

func (s *scene) configure(change func(*settings.Vault)) {
	s.t.Helper()
	if err := settings.UpdateVault(s.root, change); err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) raw(input string) string {
	var output strings.Builder
	hooks.Hook{Do: sidecar.Do, Tools: sidecar.ModelTools}.Run(s.ctx, incoming.Read(strings.NewReader(input)), &output)
	return output.String()
}

func (s *scene) send(name string, fields object) said {
	s.t.Helper()
	event := object{"hook_event_name": name, "session_id": "one", "cwd": s.cwd}
	maps.Copy(event, fields)
	input, _ := json.Marshal(event)
	var output struct{ HookSpecificOutput said }
	if raw := s.raw(string(input)); raw != "" {
		if err := json.Unmarshal([]byte(raw), &output); err != nil || output.HookSpecificOutput.HookEventName != name {
			s.t.Fatalf("%s was answered with %s", name, raw)
		}
	}
	return output.HookSpecificOutput
}

func (s *scene) prompt(text string) string {
	return s.send("UserPromptSubmit", object{"prompt": text, "prompt_id": text}).AdditionalContext
}

func (s *scene) onFile(tool, path string) object {
	return object{"tool_name": tool, "tool_input": object{"file_path": filepath.Join(s.root, path)}}
}

func (s *scene) decision(tool, path string) string {
	return s.send("PreToolUse", s.onFile(tool, path)).PermissionDecision
}

func (s *scene) read(path string) string {
	return s.send("PostToolUse", s.onFile("Read", path)).AdditionalContext
}

func (s *scene) shell(response object) object {
	return s.send("PostToolUse", object{"tool_name": "Bash", "tool_response": response}).UpdatedToolOutput
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}
