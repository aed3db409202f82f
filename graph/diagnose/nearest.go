package diagnose

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

const (
	maxTypos = 4
	// maxEffort bounds one question's suggestions, whose cost is the product of
	// its findings and the vault's names. The unit is the reading of one sketch.
	maxEffort = 300_000_000
	// distanceEffort is about what it costs to compare two names letter by letter.
	distanceEffort = 1000
)

func (c *Checker) spend(effort int) bool {
	if effort > c.effort {
		return false
	}
	c.effort -= effort
	return true
}

// nearestName finds the public file that a link's path was likely meant for.
// It gives the zero name if none is near.
func (c *Checker) nearestName(target string) name {
	base := path.Base(target)
	best, known := c.nearest[base]
	if known || c.effort <= 0 {
		return best
	}
	stem, wantsAttachment := splitExtension(base)
	want := fold(stem)
	shortlist, read := c.options.Names.shortlist(c.shared, want)
	c.effort -= read
	// Among equals, a file's own name beats an alias.
	slices.SortFunc(shortlist, func(a, b name) int {
		return cmp.Or(aliasRank(a)-aliasRank(b), len(a.path)-len(b.path), strings.Compare(a.path, b.path))
	})
	least := math.MaxInt
	for _, candidate := range shortlist {
		have := fold(candidate.text)
		distance, near := typoDistance(want, have)
		switch {
		case strings.EqualFold(candidate.text, base):
			distance = -1
		// Another number is another thing: the next day, or the next version.
		case !near, digits(want) != digits(have), wantsAttachment && graph.IsMarkdown(candidate.path):
			continue
		}
		if distance < least {
			best, least = candidate, distance
		}
	}
	c.nearest[base] = best
	return best
}

func aliasRank(n name) int {
	if n.isAlias {
		return 1
	}
	return 0
}

// splitExtension tells a file's extension from the end of a dotted title, such as v1.2.
func splitExtension(base string) (stem string, isAttachment bool) {
	extension := path.Ext(base)
	if len(extension) < 2 || len(extension) > len(".canvas") || !unicode.IsLetter(rune(extension[1])) || strings.Contains(extension, " ") {
		return base, false
	}
	return strings.TrimSuffix(base, extension), !graph.IsMarkdown(base)
}

// fold keeps what matters in a name: its first letters, digits and symbols, in lower case.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPunct(r) || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, note.Clip(text, 100))
}

func digits(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
}

// typoDistance counts the edits between two folded names. They are near with
// up to one edit for every four characters, or with two characters swapped.
func typoDistance(a, b string) (distance int, near bool) {
	distance = levenshtein.ComputeDistance(a, b)
	length := max(utf8.RuneCountInString(a), utf8.RuneCountInString(b))
	swapped := distance == 2 && length > 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
	return distance, length > 0 && distance <= min(length/4, maxTypos) || swapped
}
