// Package graphtest builds graphs from text, for tests.
package graphtest

import (
	"slices"

	"vaultlink/graph"
)

// Snapshot returns the graph of a vault given as paths and their text.
func Snapshot(files map[string]string) *graph.Snapshot {
	var parsed []*graph.File
	for path, text := range files {
		parsed = append(parsed, graph.NewFile(path, text, graph.Stamp{Size: int64(len(text))}))
	}
	return graph.Build(parsed, graph.Options{})
}

// View returns a view of such a vault in which the given paths are private.
func View(files map[string]string, private ...string) *graph.View {
	return Snapshot(files).View(func(f *graph.File) bool { return slices.Contains(private, f.Path) })
}
