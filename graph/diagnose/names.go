package diagnose

import (
	"math/bits"
	"path"
	"slices"
	"sort"
	"strings"
	"sync"

	"vaultlink/graph"
)

// Names indexes the names and aliases of a vault's files, for suggestions. It
// is built when first needed or prepared, and then follows the vault at the cost
// of what changed. The zero value is ready, and it is safe for concurrent use.
type Names struct {
	mu       sync.Mutex
	snapshot *graph.Snapshot
	names    []name
	sketches []uint64 // of each name, apart so that a scan reads nothing else
}

// A name is one thing by which a file is known.
type name struct {
	text, path string
	isAlias    bool
}

func namesOf(file *graph.File) []name {
	if file == nil {
		return nil
	}
	base := path.Base(file.Path)
	names := []name{{text: strings.TrimSuffix(base, path.Ext(base)), path: file.Path}}
	if file.Note != nil {
		for _, alias := range file.Note.Aliases() {
			// A copy, or the index would keep the note's old text alive.
			names = append(names, name{strings.Clone(alias), file.Path, true})
		}
	}
	return names
}

func (x *Names) add(names []name) {
	for _, n := range names {
		x.names, x.sketches = append(x.names, n), append(x.sketches, sketch(fold(n.text)))
	}
}

// Prepare catches up with a snapshot, so that no question about it has to.
func (x *Names) Prepare(s *graph.Snapshot) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.follow(s)
}

func (x *Names) follow(s *graph.Snapshot) {
	last := x.snapshot
	if last == s {
		return
	}
	x.snapshot = s
	if last == nil {
		for file := range s.Files() {
			x.add(namesOf(file))
		}
		return
	}
	var added []name
	dropped := map[string]bool{}
	for _, change := range s.ChangesSince(last) {
		if after := namesOf(change.After); !slices.Equal(namesOf(change.Before), after) {
			added = append(added, after...)
			if change.Before != nil {
				dropped[change.Path] = true
			}
		}
	}
	if len(dropped) > 0 {
		kept := 0
		for i, n := range x.names {
			if !dropped[n.path] {
				x.names[kept], x.sketches[kept] = n, x.sketches[i]
				kept++
			}
		}
		x.names, x.sketches = x.names[:kept], x.sketches[:kept]
	}
	x.add(added)
}

// shortlistSize is how many names are compared with a missing one letter by letter.
const shortlistSize = 16

// shortlist gives the public names whose sketches are most like that of a
// folded name, and how many names it read.
func (x *Names) shortlist(v *graph.View, folded string) (best []name, read int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.follow(v.Whole())
	for _, i := range likest(x.sketches, sketch(folded)) {
		if !v.Private(x.snapshot.File(x.names[i].path)) {
			best = append(best, x.names[i])
		}
	}
	return best, len(x.sketches)
}

// likest gives the places of the sketches that differ least from the wanted one.
func likest(sketches []uint64, want uint64) (places []int) {
	gap := func(place int) int { return bits.OnesCount64(want ^ sketches[place]) }
	worst := 4*maxTypos + 1 // a typo takes two pairs away, and adds two
	for i := nextWithin(sketches, 0, want, worst); i < len(sketches); i = nextWithin(sketches, i+1, want, worst) {
		at := sort.Search(len(places), func(j int) bool { return gap(places[j]) > gap(i) })
		if places = slices.Insert(places, at, i); len(places) > shortlistSize {
			worst, places = gap(places[shortlistSize]), places[:shortlistSize]
		}
	}
	return places
}

// nextWithin is the hot loop, kept apart so that it runs in registers.
func nextWithin(sketches []uint64, from int, want uint64, gap int) int {
	for i, have := range sketches[from:] {
		if bits.OnesCount64(want^have) < gap {
			return from + i
		}
	}
	return len(sketches)
}

// sketch sets one of 64 bits for each pair of neighbouring characters, so that
// like names differ in few bits.
func sketch(folded string) (set uint64) {
	var last rune
	for _, r := range folded + " " {
		set |= 1 << ((uint64(last)<<21 | uint64(r)) * 0x9e3779b97f4a7c15 >> 58)
		last = r
	}
	return set
}
