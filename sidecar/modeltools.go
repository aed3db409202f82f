package sidecar

import (
	"context"
	"encoding/json"
	"log/slog"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/tools"
)

// ModelTools lists the tools that the op "tool" runs. It waits for neither a
// sidecar nor an index.
func ModelTools(root string) ([]tools.Tool, error) {
	s, err := newSidecar(context.Background(), root, slog.New(slog.DiscardHandler), role{})
	if err != nil {
		return nil, err
	}
	defer s.close()
	return s.tools.ForModel(), nil
}

// addModelTools lets `vaultlink mcp` call the tools.
func addModelTools(s *Sidecar) {
	control.Handle(s.ops, "tool", func(ctx context.Context, in struct {
		Name      string
		Arguments json.RawMessage
	}) (Text, error) {
		result, err := s.tools.Run(ctx, in.Name, tools.Call{Args: in.Arguments, ByModel: true})
		return Text{result.Text}, err
	})
}
