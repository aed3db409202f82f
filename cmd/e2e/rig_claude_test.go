//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const dummyKey = "sk-ant-dummy-key-for-the-mock-model"

// forClaude gives the world in which Claude Code talks to the model and opens
// no first-run dialog in the current folder or the others.
func (w *world) forClaude(m *model, trusted ...string) *world {
	w.t.Helper()
	needAgent(w.t, "claude")
	folder := w.home
	for _, variable := range w.env {
		if value, ok := strings.CutPrefix(variable, "CLAUDE_CONFIG_DIR="); ok {
			folder = value
		}
	}
	projects := object{}
	for _, project := range append(trusted, w.dir) {
		projects[project] = object{"hasTrustDialogAccepted": true}
	}
	config, err := json.Marshal(object{
		"hasCompletedOnboarding": true, "theme": "dark", "projects": projects,
		"customApiKeyResponses": object{"approved": []string{dummyKey[len(dummyKey)-20:]}},
	})
	must(w.t, err)
	must(w.t, os.MkdirAll(folder, 0o700))
	must(w.t, os.WriteFile(filepath.Join(folder, ".claude.json"), config, 0o600))
	return w.with("ANTHROPIC_API_KEY="+dummyKey, "ANTHROPIC_BASE_URL="+m.url, "CLAUDE_CODE_TMPDIR="+w.tmp,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
}

// claudeCommand runs Claude Code to its end with no terminal, and gives its output.
func (w *world) claudeCommand(m *model, args ...string) string {
	w.t.Helper()
	return spawn(w.t, w.forClaude(m).command(needAgent(w.t, "claude"), args...)).succeed()
}

// claudePrint runs one turn under -p, where the CLI never connects to an IDE.
// The shell and edits are allowed; any other tool that would ask is refused.
func (w *world) claudePrint(prompt string, calls ...toolCall) []request {
	w.t.Helper()
	m := newModel(w.t)
	t := m.script(prompt, calls...)
	output := w.claudeCommand(m, "-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash")
	if !t.ended() {
		w.t.Fatalf("the turn stopped after %d requests: %s", len(t.seen()), output)
	}
	return t.seen()
}

// A session is an agent CLI in a terminal, with a model of its own.
type session struct {
	*terminal
	model *model
}

// claude starts Claude Code in the current folder, in manual mode unless the
// arguments name another.
func (w *world) claude(args ...string) *session {
	w.t.Helper()
	m := newModel(w.t)
	argv := append([]string{needAgent(w.t, "claude"), "--permission-mode", "manual"}, args...)
	s := &session{w.forClaude(m).terminal(argv...), m}
	s.expect("❯")
	return s
}

// claudeIn starts Claude Code in a served vault, and waits until it has connected.
func (w *world) claudeIn(root string, args ...string) *session {
	w.t.Helper()
	before := w.sidecar(root).Status
	s := w.in(root).with("CLAUDE_CODE_SSE_PORT=" + strconv.Itoa(before.Port)).claude(args...)
	await(w.t, "the agent to connect", func() bool { return w.sidecar(root).Status.Agents > before.Agents })
	return s
}

// claudeByLine runs a launch line in a shell, as a user who pastes it does.
func (w *world) claudeByLine(line, root string) *session {
	w.t.Helper()
	m := newModel(w.t)
	s := &session{w.forClaude(m, root).terminal("bash", "-c", line), m}
	s.expect("❯")
	return s
}

// begin sends a one-line prompt, and returns once the model has it.
func (s *session) begin(prompt string, calls ...toolCall) *turn {
	s.w.t.Helper()
	t := s.model.script(prompt, calls...)
	s.typeText(prompt)
	s.pressUntil("Enter", "the model to get the prompt", func() bool { return len(t.seen()) > 0 })
	return t
}

// finish waits for the end of a turn, its hooks included, and gives its requests.
func (s *session) finish(t *turn) []request {
	s.w.t.Helper()
	s.expect(t.closing)
	await(s.w.t, "the agent to be idle", func() bool { return !s.shows("esc to interrupt") })
	return t.seen()
}

// prompt runs a whole turn in which no dialog opens.
func (s *session) prompt(prompt string, calls ...toolCall) []request {
	s.w.t.Helper()
	return s.finish(s.begin(prompt, calls...))
}
