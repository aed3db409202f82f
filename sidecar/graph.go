package sidecar

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/expand"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/selection"
	"vaultlink/sidecar/tools"
	"vaultlink/sidecar/vault"
)

// Context is the answer of the op "context".
type Context struct {
	Block   string          `json:"block"`
	Context json.RawMessage `json:"context"`
}

func addGraph(s *Sidecar) {
	control.Handle(s.ops, "context", s.context)
	s.tools.Add(
		tools.Tool{
			Name: "getNoteExpanded", ReadOnly: true, ForModel: true, Run: asking(s, s.noteExpanded),
			Description: "A note, or one section or block of it, with its embeds, summaries of the notes it links to, and backlinks. Use it to follow a [[link]].",
			Schema: `{"type":"object","required":["path"],"properties":{
				"path":{"type":"string","description":"A path, or link text such as Note#Heading"},
				"depth":{"type":"integer","description":"Links to follow: 1 (default) to 3"},
				"budget":{"type":"integer","description":"Most characters to return"}}}`,
		},
		tools.Tool{
			Name: "getBacklinks", ReadOnly: true, ForModel: true, Run: asking(s, s.backlinks),
			Description: "The notes that link to a note or attachment, each with the sentence around the link.",
			Schema: `{"type":"object","required":["path"],"properties":{
				"path":{"type":"string"},"limit":{"type":"integer"},"offset":{"type":"integer"}}}`,
		},
		tools.Tool{Name: "getWorkspaceFolders", ReadOnly: true, Run: s.workspaceFolders, Description: "The vault's folder."},
	)
}

// asking makes a tool of a function that needs only the filtered graph.
func asking[In any](s *Sidecar, answer func(*graph.View, In) (tools.Result, error)) tools.Func {
	return tools.Typed(func(ctx context.Context, _ tools.Call, in In) (result tools.Result, err error) {
		err = s.vault.Ask(ctx, vault.Recent, func(view *graph.View) (err error) {
			result, err = answer(view, in)
			return err
		})
		return result, err
	})
}

func (s *Sidecar) context(ctx context.Context, in Passage) (out Context, err error) {
	path, err := s.vault.Rel(in.Path)
	if err != nil {
		return out, err
	}
	err = s.vault.Ask(ctx, vault.Recent, func(view *graph.View) error {
		file, span, err := s.find(view, path, in.Lines)
		if err != nil {
			return err
		}
		var around *expand.Context
		if in.Lines == (selection.Lines{}) {
			around = expand.Around(view, file.Path, span, s.expandOptions())
		} else {
			_, around = expand.Follow(view, file.Path, span, span.Of(file.Note.Text), s.expandOptions())
		}
		out.Block = around.Block()
		out.Context, err = json.Marshal(around)
		return err
	})
	return out, err
}

// target turns a tool's path into what the graph looks up: a vault-relative
// path, or link text.
func (s *Sidecar) target(path string) (string, error) {
	if strings.TrimSpace(path) == "" {
		return "", errors.New("bad arguments: path is required")
	}
	if filepath.IsAbs(path) || strings.HasPrefix(filepath.ToSlash(path), "../") {
		return s.vault.Rel(path)
	}
	return path, nil
}

func (s *Sidecar) noteExpanded(view *graph.View, in struct {
	Path          string
	Depth, Budget int
}) (tools.Result, error) {
	target, err := s.target(in.Path)
	if err != nil {
		return tools.Result{}, err
	}
	expanded, err := expand.Note(view, target, in.Depth, in.Budget, s.expandOptions())
	if err != nil {
		return tools.Result{}, err
	}
	return tools.Result{Value: expanded, Text: expanded.Compact()}, nil
}

func (s *Sidecar) backlinks(view *graph.View, in struct {
	Path          string
	Limit, Offset int
}) (tools.Result, error) {
	target, err := s.target(in.Path)
	if err != nil {
		return tools.Result{}, err
	}
	page, err := expand.Backlinks(view, target, in.Limit, in.Offset, s.expandOptions())
	if err != nil {
		return tools.Result{}, err
	}
	return tools.Result{Value: page, Text: page.Compact()}, nil
}

func (s *Sidecar) workspaceFolders(context.Context, tools.Call) (tools.Result, error) {
	folder := map[string]string{"name": filepath.Base(s.root), "uri": selection.FileURL(s.root), "path": s.root}
	return tools.Result{Value: map[string]any{"success": true, "folders": []any{folder}, "rootPath": s.root}}, nil
}
