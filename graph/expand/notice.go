package expand

import "vaultlink/graph"

// Notice tells, in at most limit units, where a note's links lead and what
// links to it. It is "" if there is nothing to tell.
func Notice(v *graph.View, path string, limit int, o Options) string {
	file := v.Read(path)
	if file == nil {
		return ""
	}
	o.Caps.Total = limit
	b := newBuilder(v, o, pathsOnly)
	b.write("Note: " + b.spell(file) + "\n")
	b.reserveBacklinks(file, b.room/2)
	b.addLinks("Links:", target{file: file}.links())
	b.addBacklinks()
	return b.finish().blockIfAny()
}
