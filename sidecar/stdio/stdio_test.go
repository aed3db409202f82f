package stdio_test

import (
	"context"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"vaultlink/graph/note"
	"vaultlink/sidecar"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
	"vaultlink/sidecar/stdio"
)

func attach(t *testing.T, files map[string]string) *stdio.Vault {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, files)
	tools, err := sidecar.ModelTools(root)
	if err != nil {
		t.Fatal(err)
	}
	handle := sidecar.Attach(root)
	t.Cleanup(handle.Close)
	return &stdio.Vault{Root: root, Tools: tools, Call: handle.Call}
}

func connect(t *testing.T, vault *stdio.Vault) (*mcp.ClientSession, []*mcp.Tool) {
	ours, theirs := mcp.NewInMemoryTransports()
	go func() { _ = stdio.Serve(context.Background(), ours, vault) }() // ends with the session
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), theirs, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	list, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return session, list.Tools
}

func TestWithNoVaultNothingIsOffered(t *testing.T) {
	session, tools := connect(t, nil)
	if instructions := session.InitializeResult().Instructions; len(tools) > 0 || instructions != "" {
		t.Errorf("got %d tools and the instructions %q", len(tools), instructions)
	}
}

func TestTheOfferIsShortAndLoadedUpFront(t *testing.T) {
	session, tools := connect(t, attach(t, nil))
	size := note.Units(session.InitializeResult().Instructions)
	for _, tool := range tools {
		size += note.Units(tool.Description)
		if tool.Meta["anthropic/alwaysLoad"] != true {
			t.Errorf("%s would be deferred", tool.Name)
		}
	}
	if len(tools) == 0 || size >= 4000 {
		t.Errorf("%d tools and the instructions take %d characters", len(tools), size)
	}
}

func TestAnswersOutliveTheSidecar(t *testing.T) {
	vault := attach(t, map[string]string{"A.md": "", "B.md": "[[A]]", "Secret.md": "---\nprivate: true\n---\n[[A]]"})
	session, _ := connect(t, vault)
	backlinks := func(path any) (text string, failed bool) {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "getBacklinks", Arguments: map[string]any{"path": path}})
		if err != nil {
			t.Fatal(err)
		}
		return result.Content[0].(*mcp.TextContent).Text, result.IsError
	}
	alone, _ := backlinks("A")
	if !strings.Contains(alone, "B.md") || strings.Contains(alone, "Secret") {
		t.Errorf("with no sidecar: %s", alone)
	}
	if text, failed := backlinks(7); !failed {
		t.Errorf("a bad argument gave %s", text)
	}
	for range 2 {
		running := live.Start(t, vault.Root)
		served, _ := backlinks("A")
		running.Stop()
		if after, _ := backlinks("A"); served != alone || after != alone {
			t.Errorf("alone: %s\nserved: %s\nafter: %s", alone, served, after)
		}
	}
}
