// Package hooks answers Claude Code's hooks. Run is the short-lived hook
// process, which keeps private notes private whether or not a sidecar answers.
// A Responder is the sidecar's side, which knows the graph and the conversation.
package hooks

import (
	"vaultlink/sidecar/history"
	"vaultlink/sidecar/hooks/incoming"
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
	beforeTool   = incoming.BeforeTool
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

func (c *call) event(pid int) Event {
	e := Event{Source: c.Source, Event: history.Event{
		Name: c.Name, Session: c.Session, PromptID: c.PromptID, AgentID: c.AgentID,
		Prompt: c.Prompt, ToolUseID: c.ToolUseID, Tool: c.Tool, PID: pid,
	}}
	if c.Writes() {
		e.File = c.File()
	} else {
		e.Read = c.File()
	}
	return e
}
