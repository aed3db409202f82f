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

// zeroBytes sets the high bit of the lowest zero byte, and maybe of later bytes.
func zeroBytes(eight uint64) uint64 { return (eight - eachByte) &^ eight & highBits }

func load(s string) uint64 {
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// index returns the offset of the word in text[from:], or -1.
func (w *word) index(text string, from int) int {
	for at := from; at+len(w.text) <= len(text); at++ {
		at += w.skip(text[at+w.first.offset:], text[at+w.last.offset:])
		if w.starts(text[at:]) {
			return at
		}
	}
	return -1
}

// skip counts the places at which the word cannot start, given the text from
// each probe's offset on. It makes no call, so its state stays in registers.
func (w *word) skip(firsts, lasts string) int {
	first, last, at := w.first, w.last, 0
	for ; at+16 <= len(lasts); at += 16 {
		a, b := firsts[at:at+16], lasts[at:at+16]
		low := zeroBytes(first.misfit(load(a)) | last.misfit(load(b)))
		high := zeroBytes(first.misfit(load(a[8:])) | last.misfit(load(b[8:])))
		if low != 0 {
			return at + bits.TrailingZeros64(low)/8
		} else if high != 0 {
			return at + 8 + bits.TrailingZeros64(high)/8
		}
	}
	for at < len(lasts) && byte(last.misfit(uint64(lasts[at]))) != 0 {
		at++
	}
	return at
}

func (w *word) starts(text string) bool {
	return len(text) >= len(w.text) && strings.EqualFold(text[:len(w.text)], w.text)
}
