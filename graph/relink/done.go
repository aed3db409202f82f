package relink

import (
	"path"
	"slices"
	"strings"

	"vaultlink/graph"
)

// After a plain mv, a link can have two readings. With a/Old moved to b/New,
// [[New]] may have been mended already, or may have been captured from c/New.
// Such a link is doubtful, and is rewritten only if it is known to be older than
// the move.

// doubtful says whether a link that needs mending, if it is older than the move,
// could as well be the result of mending.
func (m mender) doubtful(from, written string) bool {
	newFrom := m.Of(from)
	was, is := m.before.Resolve(from, written).File, m.after.Resolve(newFrom, written).File
	switch {
	case was == nil:
		return true
	case is == nil || is.Path == m.Of(was.Path):
		return false
	}
	hasMoved := m.before.File(is.Path) == nil
	return hasMoved || newFrom != from && strings.Contains(written, "/")
}

// earliestMoveTime gives a time before which the files had not moved, or 0. A
// rename sets a file's change time, unless a later write has set it again.
func earliestMoveTime(files []*graph.File) (earliest int64) {
	for _, file := range files {
		if stamp := file.Stamp; stamp.ChangeTime > stamp.ModTime && (earliest == 0 || stamp.ChangeTime < earliest) {
			earliest = stamp.ChangeTime
		}
	}
	return earliest
}

// partlyDoubtful says whether some links are doubtful while others surely need
// mending. If none does, the doubtful ones may be the work of a finished move.
func partlyDoubtful(edits []Edit) bool {
	return slices.ContainsFunc(edits, func(e Edit) bool { return e.Links > 0 }) &&
		slices.ContainsFunc(edits, func(e Edit) bool { return e.Doubtful })
}

// LeftLinksBehind says whether links still spell the folder From on their way to
// a file that is now in To. That is the sign that the one became the other.
func (m Move) LeftLinksBehind(now *graph.Snapshot) bool {
	whole, last := strings.ToLower("/"+m.From+"/"), strings.ToLower("/"+path.Base(m.From)+"/")
	seen := map[string]bool{}
	for file := range now.Under(m.To) {
		name := path.Base(file.Path)
		if seen[name] {
			continue
		}
		seen[name] = true
		for ref := range now.LinksNamed(name) {
			written, _ := ref.From.Note.Target(ref.Link)
			spelled := "/" + strings.ToLower(written)
			if strings.HasPrefix(spelled, whole) || strings.Contains(spelled, last) && now.Resolve(ref.From.Path, written).File == nil {
				return true
			}
		}
	}
	return false
}
