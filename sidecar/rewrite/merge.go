package rewrite

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Merge combines two texts that were each edited from base. It is not clean if
// they differ on a line that both changed, or both added text at the same place.
func Merge(base, ours, theirs string) (merged string, clean bool) {
	switch {
	case base == ours:
		return theirs, true
	case base == theirs, ours == theirs:
		return ours, true
	}
	// Many notes lack a last line end, and adding a line to one would otherwise
	// count as changing the line before.
	base, ours, theirs = base+"\n", ours+"\n", theirs+"\n"
	// udiff.Merge is not used, since it lets a deletion swallow an edit.
	edits := append(udiff.Lines(base, ours), udiff.Lines(base, theirs)...)
	udiff.SortEdits(edits)
	edits = slices.Compact(edits)
	for i := 1; i < len(edits); i++ {
		if a, b := edits[i-1], edits[i]; b.Start < a.End || a.Start == b.End {
			return "", false
		}
	}
	merged, err := udiff.Apply(base, edits)
	return strings.TrimSuffix(merged, "\n"), err == nil
}
