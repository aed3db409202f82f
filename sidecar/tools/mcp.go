package tools

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Listing is the tool as MCP lists it.
func (t Tool) Listing() *mcp.Tool {
	schema := t.Schema
	if schema == "" {
		schema = `{"type":"object","properties":{}}`
	}
	return &mcp.Tool{
		Name:        t.Name,
		Description: t.Description,
		InputSchema: json.RawMessage(schema),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: t.ReadOnly},
	}
}

// Reply is MCP's answer to a call that gave these text blocks, or failed.
func Reply(blocks []string, err error) *mcp.CallToolResult {
	reply := &mcp.CallToolResult{IsError: err != nil}
	if err != nil {
		blocks = []string{err.Error()}
	}
	for _, text := range blocks {
		reply.Content = append(reply.Content, &mcp.TextContent{Text: text})
	}
	return reply
}
