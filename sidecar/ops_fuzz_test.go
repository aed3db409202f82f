package sidecar_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/editor/editortest"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

// opSeeds leave out "set", whose values name folders to write to.
var opSeeds = [][2]string{
	{"select", `{"path":"Plan.md","firstLine":3,"lastLine":4}`},
	{"context", `{"path":"Plan.md","firstLine":1,"lastLine":99}`},
	{"mention", `{"path":"Plan.md","lineStart":0,"lineEnd":1}`},
	{"tool", `{"name":"getNoteExpanded","arguments":{"path":"Budget#Costs","depth":3,"budget":100}}`},
	{"tool", `{"name":"searchNotes","arguments":{"query":"\"the river\" floods","tag":"a","limit":1,"offset":1}}`},
	{"tool", `{"name":"getBacklinks","arguments":{"path":"Plan","limit":-1,"offset":9}}`},
	{"tool", `{"name":"getDiagnostics","arguments":{"uri":"Plan.md","offset":1}}`},
	{"tool", `{"name":"renameHeading","arguments":{"path":"Budget","from":"Costs","to":"Sums","dryRun":true}}`},
	{"move", `{"from":"Risks.md","to":"Old/","dryRun":true}`},
	{"undo", `{"turn":1,"paths":["Plan.md"]}`},
	{"change-diff", `{"turn":1,"path":"Plan.md"}`},
	{"check", `{"path":"Plan.md"}`},
	{"hook", `{"name":"UserPromptSubmit","prompt":"[[Plan]]","expand":true}`},
	{"screen", `{"texts":["Journal/Diary.md:4:SECRET"],"folder":""}`},
	{"review-damage", `{"id":"x","text":""}`},
}

// A panic in an op comes back as an error, which says "internal error".
func FuzzOps(f *testing.F) {
	for i, seed := range opSeeds {
		f.Add(uint(i), []byte(seed[1]))
	}
	sidecartest.Home(f)
	s := live.Start(f, sidecartest.Vault(f, planVault))
	f.Fuzz(func(t *testing.T, seed uint, arguments []byte) {
		if !json.Valid(arguments) {
			return
		}
		err := s.Client.Call(t.Context(), opSeeds[seed%uint(len(opSeeds))][0], json.RawMessage(arguments), nil)
		if err != nil && (errors.Is(err, control.ErrNotRunning) || strings.Contains(err.Error(), "internal error") || strings.Contains(err.Error(), "did not answer")) {
			t.Error(err)
		}
	})
}

// Whatever the editor reports, the selection can still be worked out.
func FuzzEditorFacts(f *testing.F) {
	f.Add("Plan.md", "# é\r\n![[Budget#Costs]] 😀\n", "😀", 1, 0, 1, 19)
	f.Add("./Journal/../Plan.md", "---\na: [", "x", 9, -1, -3, 1<<40)
	sidecartest.Home(f)
	s := live.Start(f, sidecartest.Vault(f, planVault))
	f.Fuzz(func(t *testing.T, path, unsaved, selected string, line, character, endLine, endCharacter int) {
		plugin := editortest.Connect(t, s.Client.Status.Port, s.Client.Token)
		plugin.Notify("buffer", fields{"path": path, "text": unsaved, "unsaved": true})
		plugin.Notify("selected", fields{"path": path, "text": selected,
			"start": fields{"line": line, "character": character}, "end": fields{"line": endLine, "character": endCharacter}})
		var preview struct{ Text string }
		if err := plugin.Request("preview", nil, &preview); err != nil || strings.Contains(preview.Text, "internal error") {
			t.Error(preview.Text, err)
		}
	})
}
