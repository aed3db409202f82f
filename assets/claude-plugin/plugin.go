// Package claudeplugin gives the files of the Claude Code plugin, which only
// point the CLI at `vaultlink hook` and `vaultlink mcp`.
package claudeplugin

import (
	"encoding/json"

	"vaultlink/assets"
)

// Name is the plugin's name, and that of its folder under the CLI's skills folder.
const Name = "vaultlink"

const server = "vault"

// ToolPrefix is what the CLI puts before the name of each of the plugin's tools.
const ToolPrefix = "mcp__plugin_" + Name + "_" + server + "__"

// hookSeconds is the CLI's backstop. The hook gives up by itself much sooner.
const hookSeconds = 10

type object = map[string]any

// Files gives the plugin's files by their slashed paths. With "args" present
// the CLI starts the executable directly, so no shell ever reads its path.
func Files(executable string) map[string][]byte {
	hook := object{"type": "command", "command": executable, "args": []string{"hook"}, "timeout": hookSeconds}
	hooks := object{}
	for _, event := range []string{
		"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
		"PostToolBatch", "Stop", "StopFailure", "SubagentStop", "SessionEnd",
	} {
		hooks[event] = []object{{"hooks": []object{hook}}}
	}
	return map[string][]byte{
		".claude-plugin/plugin.json": encode(object{
			"name":        Name,
			"version":     assets.Version,
			"description": "Follows links, keeps private notes private and reports broken links in Obsidian vaults",
			"author":      object{"name": Name},
			"license":     "MIT",
		}),
		"hooks/hooks.json": encode(object{"hooks": hooks}),
		".mcp.json": encode(object{"mcpServers": object{
			server: object{"command": executable, "args": []string{"mcp"}},
		}}),
	}
}

func encode(value object) []byte {
	data, _ := json.MarshalIndent(value, "", "  ") // strings, numbers and lists cannot fail
	return append(data, '\n')
}
