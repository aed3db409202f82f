package relink

import (
	"path"
	"strings"

	"vaultlink/graph"
)

// A plain mv may have taken more along than the move names: a whole folder, or
// several files. The vault before it is then not the one that Mend is given, and
// a link that seems redirected may lead just where it did.

// movedAlong says whether a link is right as it stands, if its note and the file
// that it now leads to came along with the move.
func (m mender) movedAlong(from, written string) bool {
	was, is := m.before.Resolve(from, written).File, m.after.Resolve(m.Of(from), written).File
	if was == nil || is == nil || is.Path == m.Of(was.Path) {
		return false
	}
	source, target := m.origin(m.Of(from)), m.origin(is.Path)
	rivals := []*graph.File{graph.NewAttachment(target, graph.Stamp{})}
	if rival := m.before.Resolve(source, written).File; rival != nil && rival.Path != is.Path {
		rivals = append(rivals, graph.NewAttachment(rival.Path, graph.Stamp{}))
	}
	winner := graph.Build(rivals, graph.Options{}).Resolve(source, written).File
	return winner != nil && winner.Path == target
}

// origin gives where a file was before the move, if it came along and could have.
func (m mender) origin(now string) string {
	if old := (Move{From: m.To, To: m.From}).Of(now); old != now {
		return old
	}
	// Folders that kept their names may have moved as part of one above them.
	from, to := path.Dir(m.From), path.Dir(m.To)
	for from != "." && path.Base(from) == path.Base(to) {
		from, to = path.Dir(from), path.Dir(to)
	}
	rest, under := strings.CutPrefix(now, to+"/")
	if old := path.Join(from, rest); (under || to == ".") && m.before.File(old) == nil {
		return old
	}
	return now
}
