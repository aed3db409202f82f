package expand

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"vaultlink/graph/note"
)

// fitProperties lists, in their order, those properties that fit in so many
// units. Empty ones say nothing, so they are kept but not listed.
func fitProperties(n *note.Note, units int) (listed string, kept map[string]any, omitted int) {
	const separator = "; "
	properties, _ := n.Properties()
	if len(properties) == 0 {
		return "", nil, 0
	}
	kept = map[string]any{}
	var parts []string
	for _, p := range properties {
		value := formatValue(p.Value)
		part := printable(p.Key + ": " + value)
		cost := note.Units(part) + len(separator)
		if cost > units {
			if value != "" {
				omitted++
			}
			continue
		}
		kept[p.Key] = p.Value
		units -= cost
		if value != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, separator), kept, omitted
}

func formatValue(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return ""
	case []any:
		for _, item := range value {
			parts = append(parts, formatValue(item))
		}
		return strings.Join(parts, ", ")
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, key+": "+formatValue(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return strings.TrimSpace(fmt.Sprint(value))
}
