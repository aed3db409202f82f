package vault

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
	"vaultlink/sidecar/privacy"
)

const maxAppConfig = 1 << 20

// applyExclusions follows Obsidian's setting "Excluded files".
func (x *index) applyExclusions(layoutChanged bool) {
	if x.snapshot == nil {
		return
	}
	if filters := x.readFilters(); layoutChanged || !slices.Equal(filters, x.filters) {
		x.filters = filters
		x.snapshot = x.snapshot.WithOptions(x.options())
	}
}

// readFilters reads app.json in .obsidian, or else in whichever dot-folder has
// one. While that file does not parse, the last filters hold.
func (x *index) readFilters() []string {
	for _, folder := range append([]string{".obsidian"}, x.layout.dotFolders...) {
		if parent(folder) != "" {
			continue
		}
		text, err := privacy.ReadRegular(filepath.Join(x.root, folder, "app.json"), maxAppConfig)
		if err != nil {
			continue
		}
		if !strings.Contains(text, "userIgnoreFilters") && text != "" {
			return nil
		}
		var config struct{ UserIgnoreFilters []string }
		if json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &config) != nil {
			return x.filters
		}
		return config.UserIgnoreFilters
	}
	return nil
}

func (x *index) options() graph.Options {
	options := graph.Options{Excluded: excluder(x.filters)}
	for link := range x.layout.unfollowed {
		options.Unfollowed = append(options.Unfollowed, norm.NFC.String(link))
	}
	slices.Sort(options.Unfollowed)
	return options
}

// excluder takes each filter as /a regular expression/ or else as a path's
// start, ignoring case. An expression that Go cannot compile excludes nothing.
func excluder(filters []string) func(path string) bool {
	var starts []string
	var expressions []*regexp.Regexp
	for _, filter := range filters {
		filter = norm.NFC.String(strings.TrimSpace(filter))
		if len(filter) > 2 && filter[0] == '/' && filter[len(filter)-1] == '/' {
			if expression, err := regexp.Compile("(?i)" + filter[1:len(filter)-1]); err == nil {
				expressions = append(expressions, expression)
			}
		} else if filter != "" {
			starts = append(starts, filter)
		}
	}
	if len(starts)+len(expressions) == 0 {
		return nil
	}
	return func(path string) bool {
		return slices.ContainsFunc(starts, func(start string) bool {
			return strings.EqualFold(path[:min(len(start), len(path))], start)
		}) || slices.ContainsFunc(expressions, func(e *regexp.Regexp) bool { return e.MatchString(path) })
	}
}
