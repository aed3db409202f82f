// Package hooks answers Claude Code's hooks. Run is the short-lived hook
// process, which keeps private notes private whether or not a sidecar answers.
// A Responder is the sidecar's side, which knows the graph and the conversation.
package hooks

import (
	"path/filepath"
	"slices"

	"vaultlink/sidecar/history"
)

// The ops that the hook process calls.
const (
	OpEvent  = "hook"   // Event to Answer
	OpScreen = "screen" // screen.Request to its texts, or null if they pass
)

// The events that need more than passing on.
const (
	sessionStart = "SessionStart"
	promptSubmit = "UserPromptSubmit"
	beforeTool   = "PreToolUse"
	afterTool    = "PostToolUse"
)

// An Event is what the sidecar hears of one hook call.
type Event struct {
	history.Event
	Source string // why a session starts
	Read   string // the absolute path that the Read tool is given
	Expand bool   // the links in the prompt
}

// An Answer is what the sidecar has for the model.
type Answer struct {
	Context string `json:"context,omitempty"`
}

// input is what the CLI writes to a hook.
type input struct {
	Name      string `json:"hook_event_name"`
	Session   string `json:"session_id"`
	PromptID  string `json:"prompt_id"`
	AgentID   string `json:"agent_id"`
	Folder    string `json:"cwd"`
	Source    string `json:"source"`
	Prompt    string `json:"prompt"`
	Tool      string `json:"tool_name"`
	ToolUseID string `json:"tool_use_id"`
	ToolInput struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
		Command  string `json:"command"`
	} `json:"tool_input"`
	ToolResponse map[string]any `json:"tool_response"`
}

// output is what a hook writes back.
type output struct {
	ToUser   string   `json:"systemMessage,omitempty"`
	Specific specific `json:"hookSpecificOutput,omitzero"`
}

type specific struct {
	Name         string         `json:"hookEventName"`
	Context      string         `json:"additionalContext,omitempty"`
	Decision     string         `json:"permissionDecision,omitempty"`
	Reason       string         `json:"permissionDecisionReason,omitempty"`
	ToolResponse map[string]any `json:"updatedToolOutput,omitempty"`
}

func (in *input) writes() bool {
	return slices.Contains([]string{"Edit", "Write", "MultiEdit", "NotebookEdit"}, in.Tool)
}

// file is the absolute path that one of the CLI's file tools is given, or "".
func (in *input) file() string {
	path := in.ToolInput.File + in.ToolInput.Notebook
	switch {
	case path == "" || in.Tool != "Read" && !in.writes():
		return ""
	case filepath.IsAbs(path):
		return path
	}
	return filepath.Join(in.Folder, path)
}

func (in *input) event(pid int) Event {
	e := Event{Source: in.Source, Event: history.Event{
		Name: in.Name, Session: in.Session, PromptID: in.PromptID, AgentID: in.AgentID,
		Prompt: in.Prompt, ToolUseID: in.ToolUseID, Tool: in.Tool, PID: pid,
	}}
	if in.writes() {
		e.File = in.file()
	} else {
		e.Read = in.file()
	}
	return e
}
