package overview

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph/expand"
	"vaultlink/sidecar/control"
)

// Summary is the vault's state in a few words.
func (v Vault) Summary() string {
	if v.State != control.StateReady {
		return v.State
	}
	summary := control.StateReady
	if v.Agents > 0 {
		summary = expand.Count(v.Agents, "agent")
	}
	if v.Editor {
		summary += ", Obsidian connected"
	}
	return summary
}

// Advice lists the vault's fault, if any, and its notices.
func (v Vault) Advice() []string {
	if v.Fault == "" {
		return v.Notices
	}
	return append([]string{v.Fault}, v.Notices...)
}

// OneLine replaces what would break a line, steer a terminal or reorder the
// text around it, any of which a folder's name may hold.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// labels names each vault by its folder, adding as many of the folders above
// as it takes to tell namesakes apart.
func labels(roots []string) map[string]string {
	names, depths := map[string]string{}, map[string]int{}
	for deepened := true; deepened; {
		deepened = false
		uses := map[string]int{}
		for _, root := range roots {
			names[root] = label(root, depths[root])
			uses[norm.NFC.String(names[root])]++
		}
		for _, root := range roots {
			if uses[norm.NFC.String(names[root])] > 1 && label(root, depths[root]+1) != names[root] {
				depths[root]++
				deepened = true
			}
		}
	}
	return names
}

func label(root string, depth int) string {
	above := strings.FieldsFunc(filepath.Dir(root), func(r rune) bool { return r == filepath.Separator })
	if depth == 0 || len(above) == 0 {
		return filepath.Base(root)
	}
	return fmt.Sprintf("%s (%s)", filepath.Base(root), strings.Join(above[max(0, len(above)-depth):], string(filepath.Separator)))
}
