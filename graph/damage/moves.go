package damage

import (
	"path"

	"vaultlink/graph"
)

// likenesses are the signs that two files are one, strongest first. Each gives
// nil for a file on which it says nothing. An inode alone is no sign, because a
// new file often gets that of one just deleted.
var likenesses = []func(*graph.File) any{
	func(f *graph.File) any {
		if f.Stamp.ModTime == 0 {
			return nil
		}
		return [3]int64{int64(f.Stamp.Inode), f.Stamp.Size, f.Stamp.ModTime}
	},
	func(f *graph.File) any {
		if f.Note == nil || f.Note.Text == "" {
			return nil
		}
		return f.Note.Text
	},
	func(f *graph.File) any {
		if f.Note == nil {
			return [2]any{path.Base(f.Path), f.Stamp.Size}
		}
		return path.Base(f.Path)
	},
}

// Moves pairs the files that vanished with those that appeared, and maps each
// old path to its new one.
func Moves(changes []graph.Change) map[string]string {
	moves, arrived := map[string]string{}, map[string]bool{}
	for _, likeness := range likenesses {
		gone := map[any][]*graph.File{}
		for _, c := range changes {
			if c.After == nil && moves[c.Path] == "" {
				key := likeness(c.Before)
				gone[key] = append(gone[key], c.Before)
			}
		}
		delete(gone, nil)
		if len(gone) == 0 {
			continue
		}
		for _, c := range changes {
			if c.Before != nil || arrived[c.Path] {
				continue
			}
			key := likeness(c.After)
			if alike := gone[key]; len(alike) > 0 && (alike[0].Note == nil) == (c.After.Note == nil) {
				moves[alike[0].Path], arrived[c.Path], gone[key] = c.Path, true, alike[1:]
			}
		}
	}
	return moves
}
