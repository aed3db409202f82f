package move

import (
	"context"
	"errors"

	"vaultlink/graph/expand"
	"vaultlink/sidecar/tools"
)

// Tools are the agent's way to move and rename.
func (m *Mover) Tools() []tools.Tool {
	return []tools.Tool{
		{
			Name: "moveNote", ForModel: true, Run: forAgent(m.Move, false),
			Description: "Move or rename a note, attachment or folder, and rewrite every link to it. Use it in place of mv; after a plain mv it mends the links alone.",
			Schema: `{"type":"object","required":["from","to"],"properties":{
				"from":{"type":"string"},"to":{"type":"string"},"dryRun":{"type":"boolean"}}}`,
		},
		{
			Name: "renameHeading", ForModel: true, Run: forAgent(m.RenameHeading, true),
			Description: "Rename a heading of a note, and rewrite every link to it. After an edit that renamed it, it mends the links alone.",
			Schema: `{"type":"object","required":["path","from","to"],"properties":{
				"path":{"type":"string"},"from":{"type":"string"},"to":{"type":"string"},"dryRun":{"type":"boolean"}}}`,
		},
	}
}

func forAgent(do func(context.Context, Request) (Outcome, error), takesPath bool) tools.Func {
	return tools.Typed(func(ctx context.Context, _ tools.Call, in Request) (tools.Result, error) {
		if in.ForAgent = true; !takesPath {
			in.Path = ""
		} else if in.Path == "" {
			return tools.Result{}, errors.New("bad arguments: path is required")
		}
		outcome, err := do(ctx, in)
		return tools.Result{Value: outcome, Text: outcome.Text(expand.Defuse)}, err
	})
}
