package vault

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
	"vaultlink/sidecar/privacy"
	"vaultlink/sidecar/settings"
)

// A layout is what only a whole walk can decide. Its paths are as on disk.
type layout struct {
	dotFolders []string          // those at the root, and each .claude and .obsidian
	symlinks   []string          // all of them
	followed   map[string]string // linked folders that are read, with their real paths
	unfollowed map[string]string // those that are not
	inodes     map[string]uint64 // of the allowed targets; 0 for one that is missing
	twins      []string          // files whose names differ only in Unicode form
}

func (l *layout) empty() bool {
	return len(l.dotFolders)+len(l.symlinks) == 0
}

func (l *layout) configured() bool { return slices.Contains(l.dotFolders, ".obsidian") }

// targetsChanged finds a linked folder whose drive came or went, which no event tells.
func (l *layout) targetsChanged() bool {
	for target, last := range l.inodes {
		if inode(target) != last {
			return true
		}
	}
	return false
}

func inode(absPath string) uint64 {
	found, _ := stat(absPath, nil)
	return found.stamp.Inode
}

// touches reports whether a change at scope could change the layout.
func (l *layout) touches(scope string) bool {
	inScope := func(rel string) bool { return within(rel, scope) }
	return scope == "" || slices.ContainsFunc(l.dotFolders, inScope) ||
		slices.ContainsFunc(l.symlinks, inScope) || slices.ContainsFunc(l.twins, inScope)
}

// realPath is where a path leads, if the only links on its way are followed ones.
func (l *layout) realPath(root, rel string) string {
	nearest := ""
	for link, target := range l.followed {
		if within(rel, link) && len(link) > len(nearest) {
			nearest, root = link, target
		}
	}
	return filepath.Join(root, rel[len(nearest):])
}

func (l *layout) forPrivacy() privacy.Layout {
	found := privacy.Layout{Links: map[string]string{}}
	for _, folder := range l.dotFolders {
		if name := path.Base(folder); name == ".claude" || name == ".obsidian" {
			found.Projects = append(found.Projects, parent(folder))
		}
	}
	for link, target := range l.followed {
		found.Links[norm.NFC.String(link)] = target
	}
	return found
}

// followLinks walks the symlinked folders that are allowed. As in Obsidian, a
// link to a file, or to a folder that overlaps one already read, is passed over.
func (w *walk) followLinks(allowed []string) {
	l := &w.layout
	l.followed, l.unfollowed, l.inodes = map[string]string{}, map[string]string{}, map[string]uint64{}
	read := []string{w.index.root}
	for i := 0; i < len(l.symlinks); i++ { // the list grows with each folder walked
		link := l.symlinks[i]
		target := privacy.RealPath(w.abs(link))
		info, err := os.Stat(target)
		isFolder := err == nil && info.IsDir() || err != nil && path.Ext(link) == ""
		overlaps := func(folder string) bool { return settings.Holds(folder, target) || settings.Holds(target, folder) }
		if !isFolder || slices.ContainsFunc(read, overlaps) {
			continue
		}
		isAllowed := w.allows(allowed, target)
		if isAllowed {
			l.inodes[target] = inode(target)
		}
		if !isAllowed || err != nil {
			l.unfollowed[link] = target
			continue
		}
		l.followed[link], read = target, append(read, target)
		if !sendsEvents(target) {
			w.index.stopWatching()
		}
		w.folder(link)
	}
}

// allows takes a folder that holds the target, or the link's own path.
func (w *walk) allows(allowed []string, target string) bool {
	return slices.ContainsFunc(allowed, func(folder string) bool {
		if !filepath.IsAbs(folder) {
			folder = w.abs(folder)
		}
		return settings.Holds(privacy.RealPath(folder), target)
	})
}

// dropTwins keeps one of the files that share a path in NFC: the one spelled so,
// or else the first.
func (w *walk) dropTwins() {
	if !slices.ContainsFunc(w.files, respelled) {
		return
	}
	slices.SortFunc(w.files, func(a, b *graph.File) int {
		switch {
		case a.Path != b.Path:
			return strings.Compare(a.Path, b.Path)
		case !respelled(a):
			return -1
		case !respelled(b):
			return 1
		}
		return strings.Compare(a.DiskPath(), b.DiskPath())
	})
	for i := 1; i < len(w.files); i++ {
		if first, second := w.files[i-1], w.files[i]; first.Path == second.Path {
			w.layout.twins = append(w.layout.twins, first.DiskPath(), second.DiskPath())
			w.unread[second.DiskPath()] = "another file has the same name in another Unicode form"
		}
	}
	w.files = slices.CompactFunc(w.files, func(a, b *graph.File) bool { return a.Path == b.Path })
}

// meetsTwin reports whether a file found shares its path with another file.
func (w *walk) meetsTwin() bool {
	w.dropTwins()
	return len(w.layout.twins) > 0 || slices.ContainsFunc(w.files, func(file *graph.File) bool {
		indexed := w.index.snapshot.File(file.Path)
		return indexed != nil && indexed.DiskPath() != file.DiskPath()
	})
}

func respelled(file *graph.File) bool { return file.DiskPath() != file.Path }
