package relink

import (
	"path"
	"slices"
	"strings"

	"vaultlink/graph"
	"vaultlink/graph/note"
)

// A reference is a link's path, with the two files that it joins.
type reference struct {
	written  string
	syntax   note.Syntax
	from, to string
}

func isRelative(written string) bool {
	return strings.HasPrefix(written, "./") || strings.HasPrefix(written, "../")
}

// bareExtension is the extension that the link leaves out, if any.
func (r reference) bareExtension() string {
	if graph.SameName(path.Base(r.written), path.Base(r.to)) {
		return ""
	}
	return path.Ext(r.to)
}

// forms lists ways to write the link once its files are at from and to, the
// nearest to the old way first.
func (r reference) forms(from, to string) []string {
	extension := r.bareExtension()
	old, target := strings.TrimSuffix(r.to, extension), strings.TrimSuffix(to, extension)
	full := r.recased(target)
	sure := []string{full, "/" + full, to, "/" + to}
	var same string
	switch {
	case r.syntax == note.CanvasFile:
		return []string{to}
	case isRelative(r.written):
		same = r.recased(relativePath(from, target, true))
	case strings.HasPrefix(r.written, "/"):
		same = "/" + full
	case !strings.Contains(r.written, "/"):
		same = path.Base(full)
	case graph.SameName(r.written, old):
		same = full
	case r.syntax == note.Markdown && graph.SameName(path.Join(path.Dir(r.from), r.written), old):
		return append([]string{r.recased(relativePath(from, target, false)), r.recased(relativePath(from, target, true))}, sure...)
	default: // the end of a path
		segments := strings.Split(full, "/")
		same = path.Join(segments[max(0, len(segments)-1-strings.Count(r.written, "/")):]...)
	}
	return append([]string{same}, sure...)
}

// recased gives a path with each segment that has not changed in the case in
// which the link had it.
func (r reference) recased(target string) string {
	written, old := strings.Split(r.written, "/"), strings.Split(strings.TrimSuffix(r.to, r.bareExtension()), "/")
	segments := strings.Split(target, "/")
	for i, segment := range segments {
		at := slices.Index(old, segment)
		if at < 0 {
			continue
		}
		if at += len(written) - len(old); at >= 0 && graph.SameName(written[at], segment) {
			segments[i] = written[at]
		}
	}
	return strings.Join(segments, "/")
}

// relativePath leads from a file's folder to a path.
func relativePath(from, to string, dotted bool) string {
	folder := strings.Split(from, "/")
	folder, target := folder[:len(folder)-1], strings.Split(to, "/")
	for len(folder) > 0 && len(target) > 1 && folder[0] == target[0] {
		folder, target = folder[1:], target[1:]
	}
	if len(folder) == 0 && dotted {
		return "./" + strings.Join(target, "/")
	}
	return strings.Repeat("../", len(folder)) + strings.Join(target, "/")
}
