package screen

import "hash/maphash"

// A tally counts strings by their hashes, which keeps no old text alive.
type tally struct {
	seed   maphash.Seed
	counts map[uint64]int32
}

func newTally() tally { return tally{maphash.MakeSeed(), map[uint64]int32{}} }

func (t tally) has(text string) bool { return t.counts[maphash.String(t.seed, text)] > 0 }

func (t tally) add(text string, by int32) {
	key := maphash.String(t.seed, text)
	if t.counts[key] += by; t.counts[key] == 0 {
		delete(t.counts, key)
	}
}
