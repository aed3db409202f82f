package tabs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"vaultlink/graph/note"
	"vaultlink/sidecar/privacy"
	"vaultlink/sidecar/selection"
	"vaultlink/sidecar/tools"
)

const openSchema = `{"type":"object","properties":{
	"filePath":{"type":"string","description":"Absolute, or relative to the vault"},
	"startLine":{"type":"integer","description":"First line to select, from 1"},
	"endLine":{"type":"integer","description":"Last line to select"},
	"startText":{"type":"string","description":"Select from the first place that has this text"},
	"endText":{"type":"string","description":"Select to the end of this text, after startText"},
	"selectToEndOfLine":{"type":"boolean"},
	"preview":{"type":"boolean","description":"Open in reading view"},
	"makeFrontmost":{"type":"boolean","description":"Default true"}},"required":["filePath"]}`

type openRequest struct {
	fileRequest
	StartLine, EndLine         int
	StartText, EndText         string
	SelectToEndOfLine, Preview bool
	MakeFrontmost              *bool
}

// opening is what the plugin is told to show.
type opening struct {
	Path    string      `json:"path"`
	Front   bool        `json:"front"`
	Reading bool        `json:"reading"`
	Range   *note.Range `json:"range,omitempty"`
}

func (t Tabs) open(ctx context.Context, _ tools.Call, in openRequest) (tools.Result, error) {
	rel, err := t.find(in.fileRequest)
	if err != nil {
		return tools.Result{}, err
	}
	place, missed := t.place(rel, in)
	show := opening{Path: rel, Front: in.MakeFrontmost == nil || *in.MakeFrontmost, Reading: in.Preview, Range: place}
	if err := t.Editor.Ask(ctx, "open", show, nil); err != nil {
		return tools.Result{}, err
	}
	said := "Opened " + t.Vault.Abs(rel)
	switch {
	case missed != nil:
		said += ", but " + missed.Error()
	case place != nil:
		said += fmt.Sprintf(" at line %d", place.Start.Line+1)
	}
	return tools.Result{Text: said + "."}, nil
}

// place finds what to select in the text that the editor has. It is nil if nothing was asked for.
func (t Tabs) place(rel string, in openRequest) (*note.Range, error) {
	if in.StartLine == 0 && in.EndLine == 0 && in.StartText == "" {
		return nil, nil
	}
	if language(rel) != "markdown" {
		return nil, errors.New("only a Markdown note has lines to go to")
	}
	text, unsaved := t.Vault.Unsaved(rel)
	if !unsaved {
		var err error
		if text, err = privacy.ReadRegular(t.Vault.Abs(rel), privacy.MaxNote); err != nil {
			return nil, errors.New("its text could not be read")
		}
	}
	text = strings.ReplaceAll(text, "\r\n", "\n") // as an agent quotes it; no position moves
	lines := note.NewMapper(text)
	span, err := in.span(text, lines)
	if err != nil {
		return nil, err
	}
	if in.SelectToEndOfLine {
		span.End = lines.LineSpan(lines.Line(int(span.End))).End
	}
	return new(lines.Range(span)), nil
}

// span goes by the text, looking from startLine on, or else by the lines.
func (in openRequest) span(text string, lines *note.Mapper) (note.Span, error) {
	first := cmp.Or(in.StartLine, 1)
	span, err := selection.Lines{First: first, Last: cmp.Or(in.EndLine, first)}.Span(lines)
	if err != nil || in.StartText == "" {
		return span, err
	}
	start := strings.Index(text[span.Start:], in.StartText)
	if start < 0 {
		return span, errors.New("startText is not in it")
	}
	start += int(span.Start)
	end := strings.Index(text[start:], in.EndText)
	if end < 0 {
		return span, errors.New("endText does not follow startText in it")
	}
	return note.SpanOf(start, start+max(len(in.StartText), end+len(in.EndText))), nil
}
