// Package diagnostics answers the three who ask what is wrong with a vault: an
// agent's CLI around each edit, the model, and the user's check command.
package diagnostics

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"vaultlink/graph"
	"vaultlink/graph/diagnose"
	"vaultlink/sidecar/tools"
	"vaultlink/sidecar/vault"
)

// Vault is the part of a vault.Vault that a Service uses. Only Disk waits for the index.
type Vault interface {
	Rel(path string) (string, error)
	Abs(rel string) string
	Peek() *graph.View
	Disk(context.Context, vault.Freshness) (*graph.View, error)
}

// Config is what a Service depends on.
type Config struct {
	Vault  Vault
	Groups func() diagnose.Groups
	// Sharing says why nothing may go to an agent, if that is so.
	Sharing func() error
	// Hooked reports whether an agent hears of broken inbound links through its hooks.
	Hooked func(pid int) bool
	// OneOff is set when the vault was indexed for a single command.
	OneOff bool
}

// Service is one vault's diagnostics.
type Service struct {
	config Config
	names  diagnose.Names

	mu    sync.Mutex
	edits map[tools.Peer][]*edit
}

// New makes a Service.
func New(config Config) *Service {
	return &Service{config: config, edits: map[tools.Peer][]*edit{}}
}

// Prepare indexes the vault's names as they are now, ahead of any question.
func (s *Service) Prepare() {
	if view := s.config.Vault.Peek(); view != nil {
		s.names.Prepare(view.Whole())
	}
}

// Tool is getDiagnostics.
func (s *Service) Tool() tools.Tool {
	return tools.Tool{
		Name: "getDiagnostics", ReadOnly: true, ForModel: true, Run: tools.Typed(s.getDiagnostics),
		Description: "Broken links, invalid properties and other faults, each with its remedy.",
		Schema: `{"type":"object","properties":{
			"uri":{"type":"string","description":"A note or folder; default: the whole vault"},"offset":{"type":"integer"}}}`,
	}
}

type arguments struct {
	URI    string
	Offset int
}

func (s *Service) getDiagnostics(ctx context.Context, call tools.Call, in arguments) (result tools.Result, err error) {
	switch {
	case call.ByModel:
		result, err = s.forModel(ctx, in)
	case in.URI != "":
		s.beforeEdit(call.Peer, in.URI)
		result.Value = []fileReport{}
	default:
		result.Value, err = s.afterEdits(ctx, call.Peer)
	}
	// Sharing may have been paused while the index was awaited.
	return result, errors.Join(err, s.config.Sharing())
}

func (s *Service) options(withPrivate bool) diagnose.Options {
	return diagnose.Options{Groups: s.config.Groups(), Names: &s.names, WithPrivate: withPrivate}
}

var errNothingThere = errors.New("no shared note or folder has that path; check it, or leave it out for the whole vault")

// find checks the saved notes at a path, which is a file, a folder, or "" for all.
func (s *Service) find(ctx context.Context, given string, freshness vault.Freshness, withPrivate bool) ([]diagnose.Finding, error) {
	view, err := s.config.Vault.Disk(ctx, freshness)
	if err != nil {
		return nil, err
	}
	checker := diagnose.NewChecker(view, s.options(withPrivate))
	path := ""
	if given != "" {
		if path, err = s.config.Vault.Rel(given); err != nil {
			return nil, err
		}
	}
	visible := func(file *graph.File) bool { return file != nil && (withPrivate || !view.Private(file)) }
	if file := view.Whole().File(path); visible(file) {
		if file.Unread != "" {
			return nil, fmt.Errorf("that note was not read: %s", file.Unread)
		}
		return checker.Check(file), nil
	}
	for file := range view.Whole().Under(path) {
		if visible(file) {
			return checker.Under(path), nil
		}
	}
	if path == "" {
		return nil, nil
	}
	return nil, errNothingThere
}
