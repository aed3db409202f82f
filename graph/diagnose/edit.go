package diagnose

import (
	"slices"
	"strings"

	"vaultlink/graph"
)

// Introduced gives the findings of a note that its earlier version lacked. A
// problem that only moved is not new.
func Introduced(before, after *graph.View, path string, o Options) []Finding {
	file := after.Read(path)
	if file == nil {
		return nil
	}
	found := NewChecker(after, o).Check(file)
	var old []Finding
	if was := before.Read(path); was != nil && len(found) > 0 {
		old = NewChecker(before, o).Check(was)
	}
	// Of several like problems, the new one is that whose surroundings are new.
	old, found = cancelPairs(old, found, surroundings)
	_, found = cancelPairs(old, found, func(Finding) string { return "" })
	return found
}

// cancelPairs takes from both lists each pair of findings that are alike.
func cancelPairs(old, found []Finding, detail func(Finding) string) (oldLeft, foundLeft []Finding) {
	type likeness struct {
		code            Code
		subject, detail string
	}
	of := func(f Finding) likeness { return likeness{f.Code, f.subject, detail(f)} }
	unpaired := map[likeness]int{}
	take := func(f Finding) bool {
		key := of(f)
		unpaired[key]--
		return unpaired[key] >= 0
	}
	for _, f := range old {
		unpaired[of(f)]++
	}
	found = slices.DeleteFunc(found, take)
	return slices.DeleteFunc(old, func(f Finding) bool { return !take(f) }), found
}

// surroundings is a finding's text with the nearby part of its line.
func surroundings(f Finding) string {
	const reach = 60
	text, start, end := f.File.Note.Text, int(f.Span.Start), int(f.Span.End)
	before, after := text[max(0, start-reach):start], text[end:min(len(text), end+reach)]
	after, _, _ = strings.Cut(after, "\n")
	return before[strings.LastIndexByte(before, '\n')+1:] + text[start:end] + strings.TrimSuffix(after, "\r")
}
