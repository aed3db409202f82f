package doctor

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Level is how much a finding matters.
type Level string

// The levels. Only Fail means that the chain from Obsidian to the agent is broken.
const (
	Pass Level = "ok"
	Warn Level = "warn"
	Fail Level = "FAIL"
)

// Finding is the outcome of one check. Unless it passed, its Text ends with a remedy.
type Finding struct {
	Vault   string // "" for the machine as a whole
	Level   Level
	Check   string
	Text    string
	Details []string
}

// Report is all the findings: the machine's, then each vault's.
type Report []Finding

// OK says whether no check failed.
func (r Report) OK() bool {
	return !slices.ContainsFunc(r, func(f Finding) bool { return f.Level == Fail })
}

func (r Report) String() string {
	var text strings.Builder
	vault := ""
	for _, f := range r {
		if f.Vault != vault {
			vault = f.Vault
			fmt.Fprintf(&text, "\n%s\n", printable(vault))
		}
		fmt.Fprintf(&text, "%-4s  %s: %s\n", f.Level, f.Check, printable(f.Text))
		for _, detail := range f.Details {
			fmt.Fprintf(&text, "        %s\n", printable(detail))
		}
	}
	return text.String()
}

// printable keeps the names in a stranger's vault from steering the terminal.
func printable(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

func finding(level Level, check, format string, arguments ...any) Finding {
	return Finding{Level: level, Check: check, Text: fmt.Sprintf(format, arguments...)}
}
