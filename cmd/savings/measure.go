package main

import (
	"fmt"
	"path"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/expand"
	"vaultlink/graph/note"
	"vaultlink/sidecar/settings"
)

const (
	// root stands for the vault's path on both sides, so that the figures do not
	// depend on where it lies.
	root = "/home/me/vault"
	// Claude Code's own limits on one call's output.
	readLines, shellCharacters = 2000, 30_000
)

// A cost is what one selection's linked content takes. The context takes no call.
type cost struct {
	calls, byHand int // with Read and grep
	context       int
}

// measure takes as a selection each paragraph that links to another note.
func measure(view *graph.View) (costs []cost) {
	options := expand.Options{Root: root, Caps: expand.Caps(settings.Defaults().Caps)}
	for file := range view.Files() {
		if file.Note == nil || path.Ext(file.Path) != ".md" {
			continue
		}
		backlinks := -1
		for _, paragraph := range file.Note.Outline().Paragraphs {
			targets := linkedNotes(view, file, paragraph)
			if len(targets) == 0 {
				continue
			}
			if backlinks < 0 {
				backlinks = grepSize(view, "[["+strings.TrimSuffix(path.Base(file.Path), ".md"))
			}
			// One find locates every target, and one grep gives the backlinks.
			c := cost{calls: 2 + len(targets), byHand: backlinks}
			for target := range targets {
				c.byHand += note.Units("./"+target.Path+"\n") + readSize(target.Note.Text)
			}
			c.context = note.Units(expand.Around(view, file.Path, paragraph, options).Block())
			costs = append(costs, c)
		}
	}
	return costs
}

func linkedNotes(view *graph.View, from *graph.File, within note.Span) map[*graph.File]bool {
	targets := map[*graph.File]bool{}
	for _, link := range from.Note.Links {
		if link.Start < within.Start || link.End > within.End {
			continue
		}
		linked, _ := from.Note.Target(link)
		if target := view.Resolve(from.Path, linked).File; target != nil && target.Note != nil && target != from {
			targets[target] = true
		}
	}
	return targets
}

// readSize is the length of what Read gives: numbered lines.
func readSize(text string) (size int) {
	number := 0
	for line := range strings.Lines(text) {
		if number++; number > readLines {
			break
		}
		size += note.Units(fmt.Sprintf("%d\t%s", number, line))
	}
	return size
}

// grepSize is the length of what `grep -rF` prints.
func grepSize(view *graph.View, wanted string) (size int) {
	for file := range view.Files() {
		if file.Note == nil || !strings.Contains(file.Note.Text, wanted) {
			continue
		}
		for line := range strings.Lines(file.Note.Text) {
			if strings.Contains(line, wanted) {
				size += note.Units("./" + file.Path + ":" + line)
			}
		}
	}
	return min(size, shellCharacters)
}
