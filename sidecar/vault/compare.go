package vault

import (
	"iter"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
)

// sweep compares the whole vault with the disk.
func (x *index) sweep() {
	began := time.Now()
	w := x.startWalk((*walk).readBatch)
	listed := w.folder("")
	w.followLinks(x.linked)
	w.finish()
	if x.life.Err() != nil {
		return
	}
	// The root may have gone, or been unmounted, in the middle of the walk.
	emptied := len(w.files) == 0 && w.layout.empty() && x.layout != nil && x.layout.configured()
	if emptied {
		x.rootInfo = nil // has reachRoot look inside
	}
	if same := x.reachRoot(); !same || !listed {
		x.fault = x.unreachable()
		return
	}
	w.dropTwins()
	layoutChanged := !reflect.DeepEqual(x.layout, &w.layout)
	if layoutChanged {
		found := w.layout // a copy, so that the walk can be freed
		x.layout = &found
	}
	x.swept, x.racy, x.unread = began, w.racy, w.unread
	if x.snapshot == nil {
		x.filters = x.readFilters()
		x.snapshot = graph.Build(w.files, x.options())
		return
	}
	x.apply(w.files, x.snapshot.Files())
	x.applyExclusions(layoutChanged)
}

// refresh compares some files and folders, named as on disk, with the disk. It
// leaves to a sweep whatever could change the vault's layout.
func (x *index) refresh(scopes []string) {
	if scopes = outermost(scopes); len(scopes) == 0 {
		return
	}
	if slices.ContainsFunc(scopes, x.layout.touches) {
		x.sweep()
		return
	}
	w := x.startWalk((*walk).readBatch)
	for _, scope := range scopes {
		w.scope(scope, x.layout)
	}
	w.finish()
	if x.life.Err() != nil {
		return
	}
	if !w.layout.empty() || w.meetsTwin() {
		x.sweep()
		return
	}
	for _, file := range w.files {
		delete(x.racy, file.DiskPath())
	}
	maps.Copy(x.racy, w.racy)
	x.unread = maps.Clone(x.unread)
	maps.DeleteFunc(x.unread, func(diskPath, _ string) bool { return covered(diskPath, scopes) })
	maps.Copy(x.unread, w.unread)
	x.apply(w.files, x.indexed(scopes))
}

// indexed gives the files that the snapshot has at or under the scopes.
func (x *index) indexed(scopes []string) iter.Seq[*graph.File] {
	var files []*graph.File
	for _, scope := range scopes {
		composed := norm.NFC.String(scope)
		if file := x.snapshot.File(composed); file != nil && file.DiskPath() == scope {
			files = append(files, file)
		}
		for file := range x.snapshot.Under(composed) {
			if within(file.DiskPath(), scope) {
				files = append(files, file)
			}
		}
	}
	return slices.Values(files)
}

// apply replaces the files that were indexed by those that were found.
func (x *index) apply(found []*graph.File, indexed iter.Seq[*graph.File]) {
	kept := make(map[string]struct{}, len(found))
	var put []*graph.File
	for _, file := range found {
		kept[file.Path] = struct{}{}
		if x.snapshot.File(file.Path) != file {
			put = append(put, file)
		}
	}
	var remove []string
	for file := range indexed {
		if _, ok := kept[file.Path]; !ok {
			remove = append(remove, file.Path)
			delete(x.racy, file.DiskPath())
		}
	}
	if len(put)+len(remove) > 0 {
		x.snapshot = x.snapshot.With(put, remove)
	}
}

// outermost sorts the scopes, and drops those that another one covers.
func outermost(scopes []string) []string {
	slices.Sort(scopes)
	scopes = slices.Compact(scopes)
	return slices.DeleteFunc(slices.Clone(scopes), func(scope string) bool { return covered(path.Dir(scope), scopes) })
}

// covered reports whether a path is at or under one of the sorted scopes.
func covered(rel string, scopes []string) bool {
	for ; rel != "."; rel = path.Dir(rel) {
		if _, found := slices.BinarySearch(scopes, rel); found {
			return true
		}
	}
	return false
}

// within reports whether a vault-relative path is the folder or is under it.
func within(rel, folder string) bool {
	rest, ok := strings.CutPrefix(rel, folder)
	return ok && (folder == "" || rest == "" || rest[0] == '/')
}
