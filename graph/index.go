package graph

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/btree"
)

// nameKey is a hash that a file shares with every link that could lead to it.
// Different names may share one, so whatever is found by key is checked.
type nameKey uint32

// stem returns a path's last segment without .md, which links may leave out.
func stem(path string) string {
	_, name := splitPath(path)
	for IsMarkdown(name) {
		name = name[:len(name)-len(".md")]
	}
	return name
}

// keyOf is FNV-1a over the stem's lower-case letters.
func keyOf(path string) nameKey {
	key := nameKey(2166136261)
	for _, r := range stem(path) {
		key = (key ^ nameKey(unicode.ToLower(r))) * 16777619
	}
	return key
}

// index lists files under keys, each list in the order of paths. The lists are
// shared between snapshots and never changed.
type index struct {
	lists btree.Map[nameKey, []*File]
}

func (x *index) get(key nameKey) []*File {
	files, _ := x.lists.Get(key)
	return files
}

// with returns the index after changes, which are in the order of paths.
// keysOf appends the keys that a file is listed under.
func (x index) with(changes []Change, keysOf func([]nameKey, *File) []nameKey) index {
	// An entry is a key above the number of a change, so sorting groups by key.
	var entries []uint64
	var keys []nameKey
	for i, change := range changes {
		keys = keys[:0]
		for _, f := range [...]*File{change.Before, change.After} {
			if f != nil {
				keys = keysOf(keys, f)
			}
		}
		for _, key := range keys {
			entries = append(entries, uint64(key)<<32|uint64(i))
		}
	}
	slices.Sort(entries)
	entries = slices.Compact(entries)

	next := index{*x.lists.Copy()}
	for len(entries) > 0 {
		key := nameKey(entries[0] >> 32)
		count := 1
		for count < len(entries) && nameKey(entries[count]>>32) == key {
			count++
		}
		old := x.get(key)
		list := make([]*File, 0, len(old)+count)
		for _, entry := range entries[:count] {
			change := changes[uint32(entry)]
			at, found := slices.BinarySearchFunc(old, change.Path, comparePath)
			list, old = append(list, old[:at]...), old[at:]
			if found {
				old = old[1:]
			}
			if change.After != nil && (!found || slices.Contains(keysOf(keys[:0], change.After), key)) {
				list = append(list, change.After)
			}
		}
		if list = append(list, old...); len(list) > 0 {
			next.lists.Load(key, list)
		} else {
			next.lists.Delete(key)
		}
		entries = entries[count:]
	}
	return next
}

func comparePath(f *File, path string) int { return strings.Compare(f.Path, path) }
