// Package stdio serves the model's tools to an MCP client that has started us.
package stdio

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"vaultlink/assets"
	"vaultlink/sidecar/tools"
)

// patience is how long a tool may take, the first index of a vault included.
const patience = 2 * time.Minute

// instructions follow the vault's path in what the model is told.
const instructions = `Use these tools to follow links, list backlinks and search: they resolve names as Obsidian does, which grep cannot. Some notes are private; do not work around a refusal.
Obsidian's Markdown:
- [[Note]] goes by file name, without .md. An alias is no target: write [[Note|Alias]].
- [[Note#Heading]], [[Note#^id]]; ![[...]] embeds. " ^id" at the end of a block is a link target: keep it.
- In a table, escape the pipe: [[Note\|text]]. In [text](My%20Note.md), encode spaces.
- Properties are YAML on the first line, between --- lines. Quote links there: up: "[[Note]]". tags and aliases are lists, tags without #.
- A #tag has no spaces and is not only digits. Names cannot hold # ^ [ ] | : or \.
- Keep callouts (> [!note]), ==highlights==, %% comments %%, query blocks and templates as they are. A line break shows, so never re-wrap.
- mv, rm and editing a heading break links in other notes: use moveNote and renameHeading.`

// A Vault is what a server offers.
type Vault struct {
	Root  string
	Tools []tools.Tool
	// Call runs one of the sidecar's ops.
	Call func(ctx context.Context, op string, in, out any) error
}

// Serve answers one client until it leaves. With a nil vault it offers nothing,
// not even instructions, so that the model's request is as with no server.
func Serve(ctx context.Context, transport mcp.Transport, vault *Vault) error {
	options := &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}}
	var offered []tools.Tool
	if vault != nil {
		root, _ := json.Marshal(vault.Root) // quoted, since a folder's name may hold anything
		options.Instructions = "The user's Obsidian vault is at " + string(root) + ". " + instructions
		offered = vault.Tools
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "vaultlink", Version: assets.Version}, options)
	for _, tool := range offered {
		listing := tool.Listing()
		// Without this, Claude Code makes the model search for the tool first.
		listing.Meta = mcp.Meta{"anthropic/alwaysLoad": true}
		server.AddTool(listing, vault.run)
	}
	if err := server.Run(ctx, transport); ctx.Err() == nil {
		return err
	}
	return nil
}

func (v *Vault) run(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var reply struct{ Text string }
	err := v.Call(ctx, "tool", map[string]any{"name": request.Params.Name, "arguments": request.Params.Arguments}, &reply)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("the vault's sidecar did not answer; ask the user to restart it from vaultlink's tray menu")
	}
	return tools.Reply([]string{reply.Text}, err), nil
}
