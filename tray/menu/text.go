package menu

import (
	"strings"
	"unicode/utf8"

	"vaultlink/tray/overview"
)

// width is the length at which a sentence wraps, since no menu wraps a label.
const width = 60

func text(label string) Item {
	return Item{Kind: Text, Label: overview.OneLine(label), Disabled: true}
}

// sentences gives rows that are only there to be read.
func sentences(all ...string) []Item {
	var rows []Item
	for _, sentence := range all {
		row := ""
		for word := range strings.FieldsSeq(sentence) {
			if row != "" && utf8.RuneCountInString(row+word) > width {
				rows, row = append(rows, text(strings.TrimSpace(row))), ""
			}
			row += word + " "
		}
		if row != "" {
			rows = append(rows, text(strings.TrimSpace(row)))
		}
	}
	return rows
}
