package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"vaultlink/graph"
	"vaultlink/graph/note"
	"vaultlink/graph/parallel"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/vault"
)

func graphCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "graph [VAULT]",
		Short: "Print where every note's links lead; with --json, its headings, blocks and tags too",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := vaultArgument(args)
			if err != nil {
				return err
			}
			view, err := indexOnce(cmd.Context(), root)
			if err != nil {
				return err
			}
			// The writer keeps its first error for Flush.
			out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
			if asJSON {
				writeGraphJSON(out, view)
			} else {
				writeLinks(out, view)
			}
			return out.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// indexOnce gives the user the whole vault, and an agent what it may see.
func indexOnce(ctx context.Context, root string) (*graph.View, error) {
	s, err := settings.Load()
	if err != nil {
		return nil, err
	}
	v := vault.Open(vault.Config{Root: root, Settings: s.Vault(root), Log: slog.New(slog.DiscardHandler)})
	defer v.Close()
	view, err := v.Disk(ctx, vault.Recent)
	if err != nil {
		return nil, err
	}
	if inAgentShell() {
		return view, v.Paused()
	}
	return view.Whole().Public(), nil
}

// writeGraphJSON writes a note a line.
func writeGraphJSON(out io.Writer, view *graph.View) {
	fmt.Fprintln(out, `{"notes":{`)
	writeNotes(out, view, func(out io.Writer, i int, f *graph.File) {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		separator := ","
		if i == 0 {
			separator = " "
		}
		path, _ := json.Marshal(f.Path)
		fmt.Fprintf(out, "%s%s:", separator, path)
		_ = encoder.Encode(factsOf(view, f))
	})
	fmt.Fprintln(out, "}}")
}

func writeLinks(out io.Writer, view *graph.View) {
	writeNotes(out, view, func(out io.Writer, _ int, f *graph.File) {
		for _, link := range factsOf(view, f).Links {
			to := "(unresolved)"
			if link.Resolved != nil {
				to = *link.Resolved
			}
			fmt.Fprintf(out, "%s:%d: %s -> %s\n", f.Path, link.Line, link.Target, to)
		}
	})
}

// writeNotes renders the notes on every core and writes them in order, in
// batches, so that a large vault's output is never held in memory.
func writeNotes(out io.Writer, view *graph.View, render func(out io.Writer, i int, f *graph.File)) {
	notes := slices.DeleteFunc(slices.Collect(view.Files()), func(f *graph.File) bool { return f.Note == nil })
	texts := make([]bytes.Buffer, 512)
	for start := 0; start < len(notes); start += len(texts) {
		batch := texts[:min(len(texts), len(notes)-start)]
		parallel.For(len(batch), func(i int) { render(&batch[i], start+i, notes[start+i]) })
		for i := range batch {
			_, _ = batch[i].WriteTo(out)
		}
	}
}

// noteFacts is what `graph` says of one note. Lines are from 1.
type noteFacts struct {
	Links    []linkFacts    `json:"links"`
	Headings []headingFacts `json:"headings"`
	Blocks   []string       `json:"blocks"`
	Tags     []string       `json:"tags"`
}

type linkFacts struct {
	Target   string  `json:"target"`
	Embed    bool    `json:"embed"`
	Line     int     `json:"line"`
	Resolved *string `json:"resolved"`
	Property *string `json:"property"`
}

type headingFacts struct {
	Text  string `json:"text"`
	Level int32  `json:"level"`
	Line  int    `json:"line"`
}

func factsOf(s *graph.View, f *graph.File) noteFacts {
	n, lines := f.Note, note.NewMapper(f.Note.Text)
	facts := noteFacts{[]linkFacts{}, []headingFacts{}, []string{}, []string{}}
	keys := n.LinkKeys()
	for i, link := range n.Links {
		fact := linkFacts{Target: n.Destination(link), Embed: link.Embed, Line: lines.Line(int(link.Start)) + 1}
		if to := s.ResolveLink(f, link).File; to != nil {
			fact.Resolved = &to.Path
		}
		if link.InProperty {
			fact.Property = &keys[i]
		}
		facts.Links = append(facts.Links, fact)
	}
	for _, h := range n.Headings {
		facts.Headings = append(facts.Headings, headingFacts{h.Title.Of(n.Text), h.Level, lines.Line(int(h.Start)) + 1})
	}
	for _, b := range n.Blocks {
		facts.Blocks = append(facts.Blocks, strings.ToLower(b.ID.Of(n.Text)))
	}
	for _, tag := range n.Tags() {
		facts.Tags = append(facts.Tags, strings.ToLower(tag))
	}
	return facts
}
