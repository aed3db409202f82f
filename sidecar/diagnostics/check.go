package diagnostics

import (
	"context"
	"fmt"

	"vaultlink/graph/diagnose"
	"vaultlink/graph/expand"
	"vaultlink/sidecar/vault"
)

// Request is the arguments of the op "check".
type Request struct {
	// Path is a file or folder; "" is the whole vault.
	Path string `json:"path"`
	// ForAgent leaves out private notes.
	ForAgent bool `json:"forAgent"`
}

// Problem is a diagnostic as check prints it. Line and Column count from 1.
type Problem struct {
	Path     string            `json:"path"`
	Line     int               `json:"line"`
	Column   int               `json:"column"`
	Severity diagnose.Severity `json:"severity"`
	Code     diagnose.Code     `json:"code"`
	Message  string            `json:"message"`
}

func problemOf(d diagnose.Diagnostic) Problem {
	return Problem{d.Path, d.Range.Start.Line + 1, d.Range.Start.Character + 1, d.Code.Severity(), d.Code, d.Message}
}

// maxPath is more UTF-16 units than any system allows a path.
const maxPath = 1 << 15

// String is the problem on one line, as compilers write theirs.
func (p Problem) String() string {
	return fmt.Sprintf("%s:%d:%d: %s: %s [%s]", expand.Inline(p.Path, maxPath), p.Line, p.Column, p.Severity, p.Message, p.Code)
}

// Check gives every problem, by path and then by place.
func (s *Service) Check(ctx context.Context, in Request) ([]Problem, error) {
	if err := s.config.Sharing(); err != nil && in.ForAgent {
		return nil, err
	}
	freshness := vault.Now
	if s.config.OneOff {
		freshness = vault.Recent // the index itself is the new sweep
	}
	found, err := s.find(ctx, in.Path, freshness, !in.ForAgent)
	problems := make([]Problem, len(found))
	for i, d := range diagnose.Explain(found) {
		problems[i] = problemOf(d)
	}
	return problems, err
}
