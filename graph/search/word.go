package search

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	eachByte = 0x0101010101010101
	highBits = 0x8080808080808080
)

// word finds a string in any case. Notes are kept only as written, so it folds
// case as it goes: it probes two bytes of the word at eight places at a time,
// and compares in full only where both fit.
type word struct {
	text        string
	first, last probe
}

// probe tests the byte at one offset in the word. Its fields repeat that byte eight times.
type probe struct {
	offset int
	ignore uint64 // the bits in which the cases differ
	want   uint64
}

func newWord(text string) word {
	_, size := utf8.DecodeRuneInString(text)
	return word{text, newProbe(text[:size]), newProbe(text)}
}

// newProbe probes the last byte of prefix, since the first bytes of a
// character are the same throughout a script.
func newProbe(prefix string) probe {
	offset := len(prefix) - 1
	r, size := utf8.DecodeLastRuneInString(prefix)
	var ignore byte
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		if encoded := string(other); len(encoded) == size {
			ignore |= encoded[size-1] ^ prefix[offset]
		}
	}
	return probe{offset, uint64(ignore) * eachByte, uint64(prefix[offset]|ignore) * eachByte}
}

// misfit has a zero byte for each of the eight bytes that fits.
func (p probe) misfit(eight uint64) uint64 { return (eight | p.ignore) ^ p.want }

func load(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// index returns the offset of the word in text[from:], or -1.
func (w *word) index(text string, from int) int {
	first, last := w.first, w.last
	at, end := from, len(text)-len(w.text)
	for ; at+7 <= end; at += 8 {
		misfit := first.misfit(load(text[at+first.offset:at+first.offset+8])) | last.misfit(load(text[at+last.offset:at+last.offset+8]))
		for zeros := (misfit - eachByte) &^ misfit & highBits; zeros != 0; zeros &= zeros - 1 {
			if i := at + bits.TrailingZeros64(zeros)/8; w.starts(text[i:]) {
				return i
			}
		}
	}
	for ; at <= end; at++ {
		if byte(last.misfit(uint64(text[at+last.offset]))) == 0 && w.starts(text[at:]) {
			return at
		}
	}
	return -1
}

func (w *word) starts(text string) bool {
	return len(text) >= len(w.text) && strings.EqualFold(text[:len(w.text)], w.text)
}
