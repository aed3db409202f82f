package graph

import (
	"cmp"
	"slices"
	"strings"
)

func sortedSet[T cmp.Ordered](list []T) []T {
	slices.Sort(list)
	return slices.Compact(list)
}

// without filters a shared list, and copies it only if something must go.
func without[T any](list []T, drop func(T) bool) []T {
	first := slices.IndexFunc(list, drop)
	if first < 0 {
		return slices.Clip(list)
	}
	kept := append(make([]T, 0, len(list)-1), list[:first]...)
	for _, item := range list[first+1:] {
		if !drop(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// advance is one step in rewriting a list that is in the order of paths: it
// moves what comes before path from old to fresh, and drops what is at path.
func advance[T any](fresh, old []T, path string, pathOf func(T) string) (_, rest []T) {
	at, found := slices.BinarySearchFunc(old, path, func(item T, path string) int { return strings.Compare(pathOf(item), path) })
	if rest = old[at:]; found {
		rest = rest[1:]
	}
	return append(fresh, old[:at]...), rest
}
