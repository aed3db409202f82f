package hooks_test

import (
	"encoding/json"
	"strings"
	"testing"

	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

func FuzzHookInput(f *testing.F) {
	for _, seed := range []string{
		`{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt_id":"p","prompt":"![[Plan]] <pasted_content>![[Wages]]"}`,
		`{"hook_event_name":"PreToolUse","tool_name":"Edit","tool_use_id":"u","tool_input":{"file_path":"Wages.md"}}`,
		`{"hook_event_name":"PostToolUse","tool_name":"Read","agent_id":"a","tool_input":{"file_path":"Plan.md"}}`,
		`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":{"stdout":"Wages.md:4:x\n\u001b[1m+ y","stderr":7}}`,
		`{"hook_event_name":"PostToolBatch"}`, `{"hook_event_name":"SessionStart","source":"clear","tool_input":[]}`,
	} {
		f.Add(seed)
	}
	sidecartest.Home(f)
	root := sidecartest.Vault(f, notes)
	f.Setenv("CLAUDE_PROJECT_DIR", root)
	live.Start(f, root).Configure(f, func(v *settings.Vault) { v.Enabled = true })
	f.Fuzz(func(t *testing.T, input string) {
		output := (&scene{t: t, ctx: t.Context()}).raw(input)
		if output != "" && !json.Valid([]byte(output)) || strings.Contains(output, "crowns") && !strings.Contains(input, "crowns") {
			t.Errorf("the hook said %s", output)
		}
	})
}
