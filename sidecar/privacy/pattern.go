package privacy

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

const wildcards = `*?[]{}\`

// A pattern matches folded absolute paths.
type pattern struct {
	base   string // a folder, with its final slash
	glob   string // for what is below base
	needle string // text that every match holds, which spares most paths the glob
	allows bool
}

// A list is read as a .gitignore is: the last match wins, and nothing inside a
// denied folder can be allowed again.
type list []pattern

func (l list) denies(path string) bool {
	if !slices.ContainsFunc(l, func(p pattern) bool { return p.mayMatch(path) }) {
		return false
	}
	for end := 1; end <= len(path); end++ {
		if (end == len(path) || path[end] == '/') && l.deniesExactly(path[:end]) {
			return true
		}
	}
	return false
}

func (l list) deniesExactly(path string) bool {
	for _, p := range slices.Backward(l) {
		if p.mayMatch(path) && doublestar.MatchUnvalidated(p.glob, path[len(p.base):]) {
			return !p.allows
		}
	}
	return false
}

func (p pattern) mayMatch(path string) bool {
	rest, inside := strings.CutPrefix(path, p.base)
	return inside && strings.Contains(rest, p.needle)
}

// globList reads the private globs of the vault at root. One with no slash
// before its end matches at any depth.
func globList(root string, globs []string) (l list) {
	for _, glob := range globs {
		glob = strings.TrimSpace(glob)
		if filepath.IsAbs(glob) {
			l = append(l, absolutePatterns(filepath.ToSlash(glob))...)
		}
		if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
			glob = "**/" + glob
		}
		l = append(l, patterns(root, glob)...)
	}
	return l
}

// denyList reads the patterns of Read(...) rules as an agent started in project
// would. Those with one leading slash are under slashFolder, if there is one.
func denyList(rules []string, project, slashFolder string) (l list) {
	if slashFolder == "" {
		slashFolder = project
	}
	for _, rule := range rules {
		rule, allows := strings.CutPrefix(rule, "!")
		rule = strings.NewReplacer("{", `\{`, "}", `\}`).Replace(rule)
		found := denyPatterns(rule, project, slashFolder)
		if allows && len(found) > 0 {
			found = found[:1] // a generous reading may only withhold more
			found[0].allows = true
		}
		l = append(l, found...)
	}
	return l
}

func denyPatterns(rule, project, slashFolder string) list {
	switch {
	case strings.HasPrefix(rule, "//"):
		return absolutePatterns(rule[1:])
	case rule == "~" || strings.HasPrefix(rule, "~/"):
		home, _ := os.UserHomeDir()
		return anchoredPatterns(home, rule[1:])
	case strings.HasPrefix(rule, "/"):
		return anchoredPatterns(slashFolder, rule)
	case filepath.IsAbs(rule):
		return absolutePatterns(filepath.ToSlash(rule))
	}
	rule = strings.TrimPrefix(rule, "./")
	if name := strings.TrimSuffix(strings.TrimSuffix(rule, "/**"), "/"); !strings.Contains(name, "/") {
		return patterns(project, "**/"+name)
	}
	return patterns(project, rule)
}

// absolutePatterns takes a drive in either spelling: /c/a or C:/a.
func absolutePatterns(glob string) list {
	if len(glob) > 2 && glob[0] == '/' && glob[2] == '/' && filepath.VolumeName(glob[1:2]+":") != "" {
		glob = glob[1:2] + ":" + glob[2:]
	} else if filepath.VolumeName(strings.TrimPrefix(glob, "/")) != "" {
		glob = strings.TrimPrefix(glob, "/")
	}
	volume := filepath.VolumeName(glob)
	return anchoredPatterns(volume+string(filepath.Separator), glob[len(volume):])
}

// anchoredPatterns also matches by the real path of the glob's fixed start,
// since a rule may reach a vault through a symlink.
func anchoredPatterns(folder, glob string) list {
	fixed, rest := glob, ""
	if wild := strings.IndexAny(glob, wildcards); wild >= 0 {
		cut := strings.LastIndex(glob[:wild], "/") + 1
		fixed, rest = glob[:cut], glob[cut:]
	}
	written := filepath.Join(folder, fixed)
	found := patterns(written, rest)
	if resolved := RealPath(written); resolved != written {
		found = append(found, patterns(resolved, rest)...)
	}
	return found
}

// patterns gives a glob under a folder, followed by what else its writer may
// have meant: brackets as part of a name, and backslashes between folders.
func patterns(folder, glob string) (found list) {
	literal := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(glob)
	slashed := strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, `\`, "/").Replace(glob)
	for _, reading := range []string{glob, literal, slashed} {
		if p := newPattern(folder, reading); !slices.Contains(found, p) {
			found = append(found, p)
		}
	}
	return found
}

func newPattern(folder, glob string) pattern {
	glob = path.Clean(strings.TrimLeft(fold(glob), "/"))
	for glob == ".." || strings.HasPrefix(glob, "../") {
		folder, glob = filepath.Dir(folder), path.Clean("."+glob[2:])
	}
	if glob == "." { // the folder itself, which may be a file
		folder, glob = filepath.Dir(folder), escape(fold(filepath.Base(folder)))
		if strings.Trim(glob, `/\`) == "" {
			glob = "**"
		}
	}
	if !doublestar.ValidatePattern(glob) {
		glob = escape(glob)
	}
	return pattern{base: foldAbsolute(folder), glob: glob, needle: needle(glob)}
}

func escape(name string) string {
	var escaped strings.Builder
	for _, r := range name {
		if strings.ContainsRune(wildcards, r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// needle is the longest plain run of a glob before any choice.
func needle(glob string) (longest string) {
	if choice := strings.IndexAny(glob, `[{\`); choice >= 0 {
		glob = glob[:choice]
	}
	for run := range strings.FieldsFuncSeq(glob, func(r rune) bool { return r == '*' || r == '?' || r == '/' }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

// fold removes differences of case and Unicode form. Going through upper case
// joins letters such as σ and ς.
func fold(text string) string {
	for i := range len(text) {
		if text[i] >= 0x80 {
			return strings.ToLower(strings.ToUpper(norm.NFC.String(text)))
		}
	}
	return strings.ToLower(text)
}

// foldAbsolute gives a folder with slashes, a final one included. As in Claude
// Code's rules, C:\a is /c/a.
func foldAbsolute(folder string) string {
	if len(filepath.VolumeName(folder)) == len("C:") {
		folder = "/" + folder[:1] + folder[2:]
	}
	return strings.TrimSuffix(fold(filepath.ToSlash(folder)), "/") + "/"
}
