package history

import (
	"cmp"
	"maps"
	"os"
	"path"
	"slices"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
	"vaultlink/sidecar/rewrite"
)

type folderMove struct{ from, to string }

// foldersBack moves back in one piece each folder that the turn renamed. So it
// keeps its mode, and what the history does not see: hidden files and empty
// folders. It also gives the reversals that travel with a folder.
func foldersBack(reversals []*reversal, now *graph.Snapshot, abs func(string) string) (steps []rewrite.Step, carried map[*reversal]bool) {
	riders := ridersOf(reversals)
	removed, refilled := map[string]int{}, map[string]bool{} // by folder, at any depth
	for _, v := range reversals {
		if v.relocates() && v.then == nil {
			for _, folder := range foldersOf(v.now.disk) {
				removed[folder]++
			}
		} else if v.relocates() {
			for _, folder := range foldersOf(v.then.disk) {
				refilled[folder] = true
			}
		}
	}
	carried, taken := map[*reversal]bool{}, map[string]bool{}
	outerFirst := func(a, b folderMove) int { return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.from, b.from)) }
	for _, m := range slices.SortedFunc(maps.Keys(riders), outerFirst) {
		if refilled[m.from] || isUnderAny(m.to, taken) || !canRenameFolder(abs(m.from), abs(m.to)) {
			continue
		}
		if held := slices.Collect(now.Under(norm.NFC.String(m.from))); len(held) == len(riders[m])+removed[m.from] {
			steps, taken[m.to] = append(steps, rewrite.Rename(m.from, m.to)), true
			for _, v := range riders[m] {
				carried[v] = true
			}
		}
	}
	return steps, carried
}

// ridersOf gives, for each move of a folder, the files that it would bring home.
func ridersOf(reversals []*reversal) map[folderMove][]*reversal {
	riders := map[folderMove][]*reversal{}
	for _, v := range reversals {
		if !v.relocates() || v.now == nil || v.then == nil {
			continue
		}
		for m := (folderMove{v.now.disk, v.then.disk}); path.Base(m.from) == path.Base(m.to); {
			if m = (folderMove{path.Dir(m.from), path.Dir(m.to)}); m.from == "." || m.to == "." {
				break
			}
			riders[m] = append(riders[m], v)
		}
	}
	return riders
}

func foldersOf(file string) (folders []string) {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}

func isUnderAny(at string, paths map[string]bool) bool {
	return paths[at] || slices.ContainsFunc(foldersOf(at), func(folder string) bool { return paths[folder] })
}

// canRenameFolder leaves out a symlink, and a name that another folder has.
func canRenameFolder(from, to string) bool {
	folder, err := os.Lstat(from)
	if err != nil || !folder.IsDir() {
		return false
	}
	there, err := os.Lstat(to)
	return os.IsNotExist(err) || err == nil && os.SameFile(folder, there)
}
