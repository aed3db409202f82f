package incoming

import (
	"path/filepath"
	"slices"
)

// BeforeTool is the event at which a tool can be refused.
const BeforeTool = "PreToolUse"

// Input is what the CLI writes to a hook.
type Input struct {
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

// Writes says whether the tool is one of the CLI's that change a file.
func (in *Input) Writes() bool {
	return slices.Contains([]string{"Edit", "Write", "MultiEdit", "NotebookEdit"}, in.Tool)
}

// File is the absolute path that one of the CLI's file tools is given, or "".
func (in *Input) File() string {
	path := in.ToolInput.File + in.ToolInput.Notebook
	switch {
	case path == "" || in.Tool != "Read" && !in.Writes():
		return ""
	case filepath.IsAbs(path):
		return path
	}
	return filepath.Join(in.Folder, path)
}
