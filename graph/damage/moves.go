package damage

import (
	"path"
	"strings"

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
	var gone, fresh []*graph.File
	for _, c := range changes {
		if c.After == nil && c.Before.Note != nil && moves[c.Path] == "" {
			gone = append(gone, c.Before)
		} else if c.Before == nil && c.After.Note != nil && !arrived[c.Path] {
			fresh = append(fresh, c.After)
		}
	}
	pairEdited(gone, fresh, moves)
	return moves
}

// pairEdited adds the notes that were both renamed and edited, as when a title
// follows the name. Over half of each text must be lines that the two share, and
// that no other vanished note has.
func pairEdited(gone, fresh []*graph.File, moves map[string]string) {
	if len(gone) == 0 || len(fresh) == 0 {
		return
	}
	owners := map[string]*graph.File{} // nil for a line of several notes
	sizes := map[*graph.File]int{}
	for _, file := range gone {
		for line := range linesOf(file) {
			sizes[file] += len(line)
			_, taken := owners[line]
			if owners[line] = file; taken {
				owners[line] = nil
			}
		}
	}
	for _, file := range fresh {
		shared := map[*graph.File]int{}
		for line := range linesOf(file) {
			sizes[file] += len(line)
			shared[owners[line]] += len(line)
		}
		delete(shared, nil)
		for old, size := range shared {
			if 2*size > max(sizes[old], sizes[file]) && moves[old.Path] == "" {
				moves[old.Path] = file.Path
			}
		}
	}
}

func linesOf(file *graph.File) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(file.Note.Text) {
		lines[strings.TrimSpace(line)] = true
	}
	return lines
}
