// Package privacy decides which notes no agent may get. A note is private when
// a Read deny rule of Claude Code or a private glob matches its path, or when it
// has the property private: true. Wherever there is doubt, it is private.
package privacy

import (
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"vaultlink/graph"
	"vaultlink/sidecar/settings"
)

// Layout is what a walk of a vault finds that bears on its rules.
type Layout struct {
	// Projects are the vault-relative folders that may have rules of their own:
	// nested vaults, and folders with a .claude.
	Projects []string
	// Links maps each linked folder that is read to its real path.
	Links map[string]string
}

// Rules are the rules of one vault, as they were when loaded.
type Rules struct {
	id     uint32
	root   string // folded
	lists  []list
	linked map[string]*Rules // by the link's vault-relative path
	files  []ruleFile
}

var lastID atomic.Uint32

// Load reads the rules that hold in the vault at the real path root, those of
// the vaults around it and inside it included.
func Load(root string, s settings.Settings, layout Layout) *Rules {
	r := &Rules{id: lastID.Add(1), root: foldAbsolute(root), linked: map[string]*Rules{}}
	projects := projectFolders(root, s, layout.Projects)
	for folder, vault := range s.Vaults {
		r.add(globList(folder, vault.Private))
	}
	if _, known := s.Vaults[root]; !known { // it may be a known vault that was moved
		r.add(globList(root, s.Vault(root).Private))
	}
	for _, source := range sources(s, projects) {
		file := readRuleFile(source.path)
		r.files = append(r.files, file)
		for _, folder := range source.projects {
			r.add(denyList(file.deny, folder, source.slashFolder))
		}
	}
	for link, target := range layout.Links {
		var inner Layout
		for _, project := range layout.Projects {
			if rest, inside := strings.CutPrefix(project, link+"/"); inside {
				inner.Projects = append(inner.Projects, rest)
			}
		}
		r.linked[link] = Load(target, s, inner)
		r.files = append(r.files, r.linked[link].files...)
	}
	slices.SortStableFunc(r.files, func(a, b ruleFile) int { return strings.Compare(a.path, b.path) })
	r.files = slices.CompactFunc(r.files, func(a, b ruleFile) bool { return a.path == b.path })
	return r
}

// add keeps the patterns that can match in this vault.
func (r *Rules) add(patterns list) {
	patterns = slices.DeleteFunc(patterns, func(p pattern) bool {
		return !strings.HasPrefix(r.root, p.base) && !strings.HasPrefix(p.base, r.root)
	})
	if len(patterns) > 0 {
		r.lists = append(r.lists, patterns)
	}
}

// Private reports whether an indexed file is private. The file keeps the verdict
// with the id of its rules, since a search asks this of every note.
func (r *Rules) Private(file *graph.File) bool {
	verdict := file.Verdict.Load()
	if verdict>>1 != r.id {
		if verdict = r.id << 1; r.judge(file) {
			verdict |= 1
		}
		file.Verdict.Store(verdict)
	}
	return verdict&1 == 1
}

func (r *Rules) judge(file *graph.File) bool {
	switch {
	case r.Path(file.Path):
		return true
	case file.Note != nil:
		return Marked(file.Note.Text)
	default:
		return graph.HasText(file.Path) && file.Unread != TooLarge
	}
}

// Path reports whether a vault-relative path is private, whatever it holds.
func (r *Rules) Path(rel string) bool {
	for link, rules := range r.linked {
		if rest, inside := strings.CutPrefix(rel, link+"/"); inside && rules.Path(rest) {
			return true
		}
	}
	if len(r.lists) == 0 {
		return false
	}
	path := r.root + fold(rel)
	return slices.ContainsFunc(r.lists, func(l list) bool { return l.denies(path) })
}

// Files are the rule files that were looked for.
func (r *Rules) Files() []string {
	paths := make([]string, len(r.files))
	for i, file := range r.files {
		paths[i] = file.path
	}
	return paths
}

// Stale reports whether a rule file has changed since the rules were loaded.
func (r *Rules) Stale() bool {
	return slices.ContainsFunc(r.files, ruleFile.changed)
}

// Problems names the rule files that do not parse, each with its remedy. The
// fault is one whose rules are unknown, so that all it could cover is withheld.
func (r *Rules) Problems() (fault string, notices []string) {
	for _, file := range r.files {
		switch {
		case file.problem == nil:
		case file.unknown:
			fault = file.path + " cannot be understood (" + file.problem.Error() + "), so every note that it could cover is withheld; mend or delete it"
		default:
			notices = append(notices, file.path+" cannot be understood ("+file.problem.Error()+"), so its earlier deny rules still hold; mend it")
		}
	}
	return fault, notices
}

// Equal reports whether both rules decide alike.
func (r *Rules) Equal(other *Rules) bool {
	same := func(a, b []list) bool {
		return !slices.ContainsFunc(a, func(l list) bool {
			return !slices.ContainsFunc(b, func(m list) bool { return slices.Equal(l, m) })
		})
	}
	for link, rules := range r.linked {
		if other.linked[link] == nil || !rules.Equal(other.linked[link]) {
			return false
		}
	}
	return len(r.linked) == len(other.linked) && same(r.lists, other.lists) && same(other.lists, r.lists)
}

// projectFolders are the folders in which an agent may start and reach a note
// of this vault.
func projectFolders(root string, s settings.Settings, inner []string) []string {
	folders := []string{root}
	for folder := root; folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		if _, known := s.Vaults[folder]; known || exists(filepath.Join(folder, ".obsidian")) {
			folders = append(folders, folder)
		}
	}
	for folder := range s.Vaults {
		if strings.HasPrefix(foldAbsolute(folder), foldAbsolute(root)) {
			folders = append(folders, folder)
		}
	}
	for _, rel := range inner {
		folders = append(folders, filepath.Join(root, filepath.FromSlash(rel)))
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}
