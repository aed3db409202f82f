package graph

import (
	"iter"
	"maps"
	"slices"

	"vaultlink/graph/note"
)

// View is a snapshot without its private files: the one filter between the
// vault and an agent. One is made for each question, since it also records
// which files the answer quotes. Only Read, Quote and Quoted are not safe for
// concurrent use.
type View struct {
	whole   *Snapshot
	private func(*File) bool
	quoted  map[string]bool
}

// View returns a view that hides the files for which private is true.
func (s *Snapshot) View(private func(*File) bool) *View {
	return &View{whole: s, private: private, quoted: map[string]bool{}}
}

// Public returns a view that hides nothing, for the user's own commands.
func (s *Snapshot) Public() *View { return s.View(nil) }

// Private reports whether the view hides a file.
func (v *View) Private(f *File) bool { return f != nil && v.private != nil && v.private(f) }

// Read returns the file at a path, or nil if it is missing or private. Either
// way the answer depends on that path, so it is recorded as quoted.
func (v *View) Read(path string) *File {
	v.quoted[path] = true
	if f := v.whole.File(path); !v.Private(f) {
		return f
	}
	return nil
}

// Resolve is Snapshot.Resolve, but withholds a private file.
func (v *View) Resolve(from, linkPath string) Resolution {
	return v.screen(v.whole.Resolve(from, linkPath))
}

// ResolveLink is Resolve for one of a file's own links.
func (v *View) ResolveLink(from *File, link note.Link) Resolution {
	return v.screen(v.whole.ResolveLink(from, link))
}

func (v *View) screen(r Resolution) Resolution {
	if v.Private(r.File) {
		return Resolution{Withheld: true}
	}
	if v.Private(r.Rival) {
		r.Ambiguous, r.Rival = false, nil
	}
	return r
}

// Backlinks returns the other files that link to a path, in the order of
// paths, without private and excluded ones. The caller must not change the list.
func (v *View) Backlinks(path string) []Backlink {
	target := v.whole.File(path)
	if target == nil || v.Private(target) {
		return nil
	}
	return without(v.whole.backlinksTo(path), func(b Backlink) bool { return v.Private(b.From) })
}

// Files yields every public file in the order of paths.
func (v *View) Files() iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for f := range v.whole.Files() {
			if !v.Private(f) && !yield(f) {
				return
			}
		}
	}
}

// Excluded reports whether a path is among Obsidian's excluded files.
func (v *View) Excluded(path string) bool { return v.whole.Excluded(path) }

// Quote records that the answer shows some of a file's text.
func (v *View) Quote(f *File) { v.quoted[f.Path] = true }

// Quoted returns, in order, the paths given to Read and Quote.
func (v *View) Quoted() []string { return slices.Sorted(maps.Keys(v.quoted)) }

// Whole returns the snapshot with its private files. It is only for moves,
// history, damage counts and screening, which must not repeat what they see.
func (v *View) Whole() *Snapshot { return v.whole }
