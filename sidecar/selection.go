package sidecar

import (
	"context"
	"errors"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/note"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/ide"
	"vaultlink/sidecar/selection"
	"vaultlink/sidecar/vault"
)

// Passage is the arguments of the ops "select" and "context". With no lines it
// is the whole note.
type Passage struct {
	Path string `json:"path"`
	selection.Lines
}

// Selected is the answer of the op "select".
type Selected struct {
	// Withheld says why no agent gets the selection, if none does.
	Withheld string `json:"withheld,omitempty"`
}

// Text is the answer of an op that gives only text.
type Text struct {
	Text string `json:"text"`
}

// mention is the params of at_mentioned. Its lines are from 0, inclusive, and
// left out for a whole file, since the CLI drops the message on a null.
type mention struct {
	FilePath  string `json:"filePath"`
	LineStart *int   `json:"lineStart,omitempty"`
	LineEnd   *int   `json:"lineEnd,omitempty"`
}

type mentionRequest struct {
	Path               string
	LineStart, LineEnd *int
}

func addSelection(s *Sidecar) {
	s.selection = selection.NewSharer(selection.Config{
		Vault: s.vault, Options: s.expandOptions, Log: s.log,
		Agents:  func() []*ide.Agent { return s.ide.Agents() },
		Sharing: func() bool { return s.settings().Vault(s.root).Sharing },
	})
	s.tools.Add(s.selection.Tools()...)
	control.Handle(s.ops, "select", s.selectPassage)
	control.Handle(s.ops, "mention", s.mention)
	control.Handle(s.ops, "preview", func(ctx context.Context, _ struct{}) (Text, error) {
		text, err := s.selection.Preview(ctx)
		if err != nil {
			text = "An agent gets nothing: " + err.Error() + "."
		}
		return Text{text}, ctx.Err()
	})
}

func (s *Sidecar) selectPassage(ctx context.Context, in Passage) (Selected, error) {
	path, err := s.vault.Rel(in.Path)
	if err != nil {
		return Selected{}, err
	}
	// A passage that is private or paused is still selected, so that the agents
	// lose the one before it.
	err = s.vault.Ask(ctx, vault.Recent, func(view *graph.View) error {
		_, _, err := s.find(view, path, in.Lines)
		return err
	})
	if err != nil && !errors.Is(err, errPrivate) && !errors.Is(err, vault.ErrPaused) {
		return Selected{}, err
	}
	s.selection.Set(selection.Selection{Path: path, Lines: in.Lines})
	if _, err := s.selection.Preview(ctx); err != nil {
		return Selected{Withheld: err.Error()}, ctx.Err()
	}
	return Selected{}, nil
}

// mention types a reference to a file into the prompt of the last active agent.
func (s *Sidecar) mention(ctx context.Context, in mentionRequest) (Text, error) {
	path, err := s.vault.Rel(in.Path)
	if err != nil {
		return Text{}, err
	}
	agent, err := s.ide.LastActive()
	if err != nil {
		return Text{}, err
	}
	kind := agent.Kind()
	var file *graph.File
	err = s.vault.Ask(ctx, vault.Recent, func(view *graph.View) (err error) {
		file, err = s.read(view, path)
		return err
	})
	if err != nil {
		return Text{}, err
	}
	// The agent reads the lines from the disk.
	if _, unsaved := s.vault.Unsaved(path); unsaved {
		if _, err := s.editor.Save(ctx, path); err != nil {
			return Text{}, err
		}
	}
	if in.LineStart == nil && kind.MentionsNeedLines {
		in.LineStart, in.LineEnd = new(0), new(0)
		if file.Note != nil {
			*in.LineEnd = strings.Count(strings.TrimSuffix(file.Note.Text, "\n"), "\n")
		}
	}
	message := mention{FilePath: s.vault.Abs(path)}
	if in.LineStart != nil && in.LineEnd != nil {
		message.LineStart, message.LineEnd = new(*in.LineStart+kind.LineBase), new(*in.LineEnd+kind.LineBase)
	}
	agent.Notify("at_mentioned", message)
	return Text{"Sent to " + kind.Label + "."}, nil
}

// find gives a passage of a public note.
func (s *Sidecar) find(view *graph.View, path string, lines selection.Lines) (*graph.File, note.Span, error) {
	file, err := s.read(view, path)
	if err != nil {
		return nil, note.Span{}, err
	}
	if file.Note == nil {
		return nil, note.Span{}, errors.New(path + " is an attachment, or a note that was not read; name a Markdown note")
	}
	if lines == (selection.Lines{}) {
		return file, note.SpanOf(0, len(file.Note.Text)), nil
	}
	span, err := lines.Span(note.NewMapper(file.Note.Text))
	return file, span, err
}

var errPrivate = errors.New("that note is private, so no agent gets it")

func (s *Sidecar) read(view *graph.View, path string) (*graph.File, error) {
	if file := view.Read(path); file != nil {
		return file, nil
	}
	if s.vault.Private(path) {
		return nil, errPrivate
	}
	return nil, errors.New("the vault has no file " + path + "; check the path, which for a note ends in .md")
}
