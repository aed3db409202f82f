// Package screen takes private notes out of a shell command's output. It guards
// against accidents, such as `grep -r`, and is no sandbox.
package screen

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Marker stands in for each line that is taken out.
const Marker = "[vaultlink: a line from a private note is withheld]"

// A Request is a command's output, in one or more texts.
type Request struct {
	Texts  []string `json:"texts"`
	Folder string   `json:"folder"` // the shell's
	// Command tells ByFiles which notes to read first.
	Command string `json:"-"`
	// Unseen says that the texts only stand for output that no hook will see. They
	// are withheld if any file is private.
	Unseen bool `json:"unseen,omitempty"`
}

// holders says which kinds of note have a line.
type holders struct{ private, public bool }

type line struct {
	text, plain string
	// readings are the note lines that it could be quoting, longest first.
	readings []*holders
	edges    []*holders
	mentions []*mention
}

// An output is compared with a vault's files, one at a time and in any order.
type output struct {
	root, folder string
	texts        [][]line
	readings     map[string]*holders
	lengths      [1024]bool // of the readings, to spare most note lines the map
	mentions     map[string][]*mention
	// suspects counts the readings found in private notes alone so far.
	suspects int
}

var (
	colour = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*[mK]`) })
	octal  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\\[23][0-7]{2}){2,}`) })
	// What programs put before a line that they quote, outermost first: a file's
	// name, line and column numbers, and a diff's sign.
	labels = sync.OnceValue(func() []*regexp.Regexp {
		return []*regexp.Regexp{
			regexp.MustCompile(`^.+?\.(?:md|canvas)[:-]`),
			regexp.MustCompile(`^\d+[-:\t]`),
			regexp.MustCompile(`^\d+:`),
			regexp.MustCompile(`^[-+<>]`),
		}
	})
)

func newOutput(root string, r Request) *output {
	o := &output{root: root, folder: r.Folder, readings: map[string]*holders{}, mentions: map[string][]*mention{}}
	for _, text := range r.Texts {
		var lines []line
		for text := range strings.Lines(text) {
			plain := withoutEscapes(text)
			lines = append(lines, line{text: text, plain: plain, readings: o.addReadings(trim(plain)), mentions: o.addMentions(plain)})
		}
		o.texts = append(o.texts, lines)
	}
	return o
}

// withoutEscapes drops colour, and decodes the octal in which git and ls write
// a name that is not ASCII.
func withoutEscapes(text string) string {
	if strings.Contains(text, "\x1b") {
		text = colour().ReplaceAllString(text, "")
	}
	if !strings.Contains(text, `\`) {
		return text
	}
	return octal().ReplaceAllStringFunc(text, func(escaped string) string {
		decoded, _ := strconv.Unquote(`"` + escaped + `"`) // the pattern admits only valid escapes
		return decoded
	})
}

func (o *output) addReadings(text string) (readings []*holders) {
	add := func(text string) {
		// A rule or a brace tells nothing, and is common in other output.
		if strings.ContainsFunc(text, isLetterOrDigit) {
			readings = append(readings, o.readingOf(text))
		}
	}
	add(text)
	for i, label := range labels() {
		if i == 0 && !strings.Contains(text, ".md") && !strings.Contains(text, ".canvas") {
			continue // the one slow pattern
		}
		if found := label.FindString(text); found != "" {
			text = trim(text[len(found):])
			add(text)
		}
	}
	return readings
}

func (o *output) readingOf(text string) *holders {
	if o.readings[text] == nil {
		o.readings[text], o.lengths[len(text)%len(o.lengths)] = &holders{}, true
	}
	return o.readings[text]
}

// compareText notes which of the output's lines a note holds.
func (o *output) compareText(text string, private bool) {
	for text := range strings.Lines(text) {
		text = trim(text)
		if !o.lengths[len(text)%len(o.lengths)] {
			continue
		}
		held := o.readings[text]
		switch {
		case held == nil:
		case private && !held.private:
			held.private = true
			if !held.public {
				o.suspects++
			}
		case !private && !held.public:
			held.public = true
			if held.private {
				o.suspects--
			}
		}
	}
}

// screened gives the texts with their markers, or nil if they need none.
func (o *output) screened() []string {
	var texts []string
	changed := false
	for _, lines := range o.texts {
		var text strings.Builder
		inDiff := false // of a private note, whose removed lines no note holds
		for _, line := range lines {
			inDiff = inDiff && strings.IndexAny(line.plain, " +-@\\") == 0
			if inDiff || o.betrays(line) {
				inDiff = inDiff || o.headsPrivateDiff(line)
				line.text, changed = Marker+line.text[len(strings.TrimRight(line.text, "\r\n")):], true
			}
			text.WriteString(line.text)
		}
		texts = append(texts, text.String())
	}
	if !changed {
		return nil
	}
	return texts
}

func (o *output) headsPrivateDiff(l line) bool {
	return (strings.HasPrefix(l.plain, "--- ") || strings.HasPrefix(l.plain, "+++ ")) && slices.ContainsFunc(l.mentions, o.isPrivate)
}

func (o *output) betrays(l line) bool {
	if slices.ContainsFunc(l.mentions, o.isPrivate) {
		return true
	}
	for _, held := range l.readings {
		if held.private || held.public {
			return !held.public
		}
	}
	return slices.ContainsFunc(l.edges, func(held *holders) bool { return !held.public })
}

func trim(line string) string { return strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")) }

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
