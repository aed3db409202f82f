package selection

import (
	"context"
	"fmt"

	"vaultlink/sidecar/tools"
)

// Tools are the tools that tell an agent of the selection.
func (s *Sharer) Tools() []tools.Tool {
	return []tools.Tool{
		{Name: "getCurrentSelection", ReadOnly: true, Run: s.tool(s.now, false),
			Description: "The selection in the active note."},
		{Name: "getLatestSelection", ReadOnly: true, Run: s.tool(s.lastWithText, false),
			Description: "The most recent selection, even if it has since been deselected."},
		{Name: "getSelectionWithContext", ReadOnly: true, ForModel: true, Run: s.tool(s.now, true),
			Description: "The user's selection or active note in Obsidian, with its embeds, linked notes and backlinks."},
	}
}

// Preview gives exactly the text that an agent would get for the selection now,
// or the reason why it would get none.
func (s *Sharer) Preview(ctx context.Context) (string, error) {
	shared, err := s.share(ctx, s.now(), false)
	if err != nil {
		return "", err
	}
	return shared.compact(), nil
}

func (s *Sharer) now() Selection {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

func (s *Sharer) lastWithText() Selection {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current.empty() && !s.latest.empty() {
		return s.latest
	}
	return s.current
}

func (s *Sharer) tool(pick func() Selection, cursorContext bool) tools.Func {
	type found struct {
		Success bool `json:"success"`
		Shared
	}
	type missing struct {
		Success bool   `json:"success"`
		Message string `json:"message"`
	}
	return func(ctx context.Context, _ tools.Call) (tools.Result, error) {
		shared, err := s.share(ctx, pick(), cursorContext)
		if err != nil {
			return tools.Result{Value: missing{Message: err.Error()}, Text: "No selection: " + err.Error() + "."}, ctx.Err()
		}
		return tools.Result{Value: found{true, shared}, Text: shared.compact()}, nil
	}
}

func (s Shared) compact() string {
	if s.Text == "" {
		text := fmt.Sprintf("%s is open, with nothing selected.", s.FilePath)
		if s.Context != nil {
			text += "\n\n" + s.Context.Block()
		}
		return text
	}
	first, last := s.Selection.Start.Line+1, s.Selection.End.Line+1
	if s.Selection.End.Character == 0 {
		last = max(first, last-1)
	}
	return fmt.Sprintf("Lines %d to %d of %s:\n%s", first, last, s.FilePath, s.followed)
}
