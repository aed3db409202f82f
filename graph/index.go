package graph

import (
	"slices"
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

// keyOf is FNV-1a over the stem, in lower case and without spaces, whose kind may differ.
func keyOf(path string) nameKey {
	key := nameKey(2166136261)
	for _, r := range stem(path) {
		if !unicode.IsSpace(r) {
			key = (key ^ nameKey(unicode.ToLower(r))) * 16777619
		}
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
// keysOf gives the keys that a file is listed under.
func (x index) with(changes []Change, keysOf func(*File) []nameKey) index {
	next := index{*x.lists.Copy()}
	for entries := entriesFor(changes, keysOf); len(entries) > 0; {
		key := entries[0].key()
		count := 1
		for count < len(entries) && entries[count].key() == key {
			count++
		}
		old := x.get(key)
		list := make([]*File, 0, len(old)+count)
		for _, e := range entries[:count] {
			change := &changes[e.change()]
			if len(old) > 0 {
				list, old = advance(list, old, change.Path, func(f *File) string { return f.Path })
			}
			if e.adds() {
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

// entry says that a change removes a file from a key's list, or adds one. It
// is one number, so that the millions of a large vault sort quickly: by key,
// then by change, with a removal before an addition.
type entry uint64

func (e entry) key() nameKey { return nameKey(e >> 32) }
func (e entry) change() int  { return int(uint32(e) >> 1) }
func (e entry) adds() bool   { return e&1 == 1 }

func entriesFor(changes []Change, keysOf func(*File) []nameKey) []entry {
	var entries []entry
	for i, change := range changes {
		for adds, f := range [...]*File{change.Before, change.After} {
			if f == nil {
				continue
			}
			for _, key := range keysOf(f) {
				entries = append(entries, entry(key)<<32|entry(i)<<1|entry(adds))
			}
		}
	}
	return slices.Compact(sortByKey(entries))
}

// sortByKey is a radix sort: stable, and three times as fast here as slices.Sort.
func sortByKey(entries []entry) []entry {
	spare := make([]entry, len(entries))
	for shift := 32; shift < 64; shift += 8 {
		var next [256]int
		for _, e := range entries {
			next[byte(e>>shift)]++
		}
		total := 0
		for digit, count := range next {
			next[digit], total = total, total+count
		}
		for _, e := range entries {
			spare[next[byte(e>>shift)]] = e
			next[byte(e>>shift)]++
		}
		entries, spare = spare, entries
	}
	return entries
}
