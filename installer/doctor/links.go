package doctor

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/vault"
)

// maxDifferences is how many differing links are listed.
const maxDifferences = 50

// resolvedLinks is Obsidian's count of links, by source and then by target.
type resolvedLinks map[string]map[string]int

func checkLinks(ctx context.Context, sidecar *control.Client, chosen settings.Vault) Finding {
	const check = "links"
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var theirs resolvedLinks
	if err := sidecar.Call(asking, "obsidian-links", nil, &theirs); err != nil {
		return finding(Warn, check, "Obsidian did not give its links (%v); reload Obsidian", err)
	}
	index := vault.Open(vault.Config{Root: sidecar.Status.Path, Settings: chosen, Log: slog.New(slog.DiscardHandler)})
	defer index.Close()
	// The view hides private notes, since an agent may be the one who runs doctor.
	view, err := index.Disk(ctx, vault.Recent)
	if err != nil {
		return finding(Warn, check, "%v", err)
	}
	differences, notes := compareLinks(view, theirs)
	if len(differences) == 0 {
		return finding(Pass, check, "the same as Obsidian's (notes compared: %d)", notes)
	}
	f := finding(Warn, check, "differences from Obsidian's: %d; let Obsidian finish indexing, and report any that stay as a bug", len(differences))
	if f.Details = differences; len(differences) > maxDifferences {
		f.Details = append(differences[:maxDifferences], fmt.Sprintf("and %d more", len(differences)-maxDifferences))
	}
	return f
}

// compareLinks compares which other files each note links to. It leaves out
// canvases, which Obsidian indexes only from version 1.12.
func compareLinks(view *graph.View, theirs resolvedLinks) (differences []string, notes int) {
	targets := map[string][]string{}
	for source, counts := range theirs {
		targets[norm.NFC.String(source)] = slices.Collect(maps.Keys(counts))
	}
	for file := range view.Files() {
		if file.Note != nil && graph.IsMarkdown(file.Path) {
			differences = append(differences, compareNote(view, file, targets[file.Path])...)
			notes++
		}
	}
	slices.Sort(differences)
	return slices.Compact(differences), notes
}

func compareNote(view *graph.View, file *graph.File, theirs []string) (differences []string) {
	unmatched, ties := map[string]bool{}, map[string]bool{}
	tieName := func(target string) string { return strings.ToLower(path.Base(target)) }
	for _, link := range file.Note.Links {
		switch found := view.ResolveLink(file, link); {
		case found.Ambiguous && found.File != nil: // Obsidian may pick any file of that name
			ties[tieName(found.File.Path)] = true
		case found.File != nil && found.File.Path != file.Path:
			unmatched[found.File.Path] = true
		}
	}
	for _, target := range theirs {
		target = norm.NFC.String(target)
		switch known := view.Whole().File(target); {
		case unmatched[target]:
			delete(unmatched, target)
		case target == file.Path || ties[tieName(target)] || known != nil && view.Private(known):
		case known == nil: // it could be private, so it goes unnamed
			differences = append(differences, file.Path+" -> a file that vaultlink does not read: only in Obsidian")
		default:
			differences = append(differences, file.Path+" -> "+target+": only in Obsidian")
		}
	}
	for target := range unmatched {
		differences = append(differences, file.Path+" -> "+target+": only in vaultlink")
	}
	return differences
}
