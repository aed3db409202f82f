package history

import (
	"cmp"
	"io/fs"
	"slices"
	"unicode/utf8"

	"vaultlink/graph"
)

// A step takes one file from a version to the next. Nil stands for no file.
type step struct {
	Before *version `json:"before,omitempty"`
	After  *version `json:"after,omitempty"`

	uncertain bool
}

// A version is a file at one moment.
type version struct {
	Path    string      `json:"path"`
	Disk    string      `json:"disk,omitempty"`  // the path as spelled on the disk, if that differs
	Bytes   []byte      `json:"bytes,omitempty"` // that spelling, if it is not UTF-8, which JSON would alter
	Mode    fs.FileMode `json:"mode,omitempty"`
	Private bool        `json:"private,omitempty"`
	Text    *text       `json:"text,omitempty"` // nil if the content is not kept
}

// A text is a note's content, or where the store holds it.
type text struct {
	Sum    string `json:"sha256"`
	Offset int64  `json:"offset"`
	Size   int64  `json:"size"`

	content string // until it is stored
}

func versionOf(f *graph.File, v *graph.View) *version {
	if f == nil {
		return nil
	}
	made := &version{Path: f.Path, Mode: fs.FileMode(f.Stamp.Mode).Perm(), Private: v.Private(f)}
	if f.DiskPath() != f.Path {
		made.Disk = f.DiskPath()
	}
	if !utf8.ValidString(f.DiskPath()) {
		made.Bytes = []byte(f.DiskPath())
	}
	if f.Note != nil {
		made.Text = &text{Sum: checksum(f.Note.Text), Size: int64(len(f.Note.Text)), content: f.Note.Text}
	}
	return made
}

func (v *version) diskPath() string { return cmp.Or(v.Disk, v.Path) }

func sameVersion(a, b *version) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Path == b.Path && a.Text != nil && b.Text != nil && a.Text.Sum == b.Text.Sum
}

// stepsOf turns changes into steps, with one step for the two changes of a move.
func stepsOf(changes []graph.Change, movedTo map[string]string, v *graph.View) []step {
	origins := map[string]*graph.File{}
	var early, rest []step
	for _, c := range changes {
		if to, moved := movedTo[c.Path]; moved && c.After == nil {
			origins[to] = c.Before
		}
	}
	for _, c := range changes {
		switch _, moved := movedTo[c.Path]; {
		case !moved:
			rest = append(rest, step{Before: versionOf(cmp.Or(c.Before, origins[c.Path]), v), After: versionOf(c.After, v)})
		case c.After != nil: // an edit before the move
			early = append(early, step{Before: versionOf(c.Before, v), After: versionOf(c.After, v)})
		}
	}
	return append(early, rest...)
}

// A thread is the steps that one file went through in a turn. There are gaps
// between them where somebody else changed it.
type thread []step

func threadsOf(steps []step) []thread {
	var threads []thread
	at := map[string]int{} // the thread that is, or was last, at a path
	for _, s := range steps {
		from := cmp.Or(s.Before, s.After).Path
		i, known := at[from]
		if !known || (threads[i].last() == nil) != (s.Before == nil) {
			i, threads = len(threads), append(threads, nil)
		}
		threads[i] = threads[i].with(s)
		delete(at, from)
		at[cmp.Or(s.After, s.Before).Path] = i
	}
	for i, t := range threads { // a file that was made and deleted leaves a step from none to none
		threads[i] = slices.DeleteFunc(t, func(s step) bool { return s.Before == nil && s.After == nil })
	}
	threads = slices.DeleteFunc(threads, func(t thread) bool { return len(t) == 0 || len(t) == 1 && sameVersion(t[0].Before, t[0].After) })
	slices.SortStableFunc(threads, func(a, b thread) int { return cmp.Compare(a.path(), b.path()) })
	return threads
}

// with adds a step, and joins it to the one before if nothing came between.
func (t thread) with(s step) thread {
	if len(t) == 0 {
		return thread{s}
	}
	last := &t[len(t)-1]
	noText := last.After != nil && s.Before != nil && last.After.Text == nil && s.Before.Text == nil
	if last.uncertain == s.uncertain && (sameVersion(last.After, s.Before) || noText && last.Before == nil) {
		last.After = s.After
		return t
	}
	return append(t, s)
}

func (t thread) first() *version { return t[0].Before }
func (t thread) last() *version  { return t[len(t)-1].After }

func (t thread) versions() (all []*version) {
	for _, s := range t {
		all = append(all, s.Before, s.After)
	}
	return slices.DeleteFunc(all, func(v *version) bool { return v == nil })
}

// path is where the file ended up, or where it began if it was deleted.
func (t thread) path() string { return cmp.Or(t.last(), t.versions()[0]).Path }

func (t thread) wasAt(path string) bool {
	return slices.ContainsFunc(t.versions(), func(v *version) bool { return v.Path == path })
}

func (t thread) change() Change {
	c := Change{
		Path: t.path(), Kind: Edited,
		Uncertain: slices.ContainsFunc(t, func(s step) bool { return s.uncertain }),
		NoText:    slices.ContainsFunc(t.versions(), func(v *version) bool { return v.Text == nil }),
	}
	switch {
	case t.last() == nil:
		c.Kind = Deleted
	case t.first() == nil:
		c.Kind = Created
	case t.first().Path != c.Path:
		c.Kind, c.From = Moved, t.first().Path
	}
	return c
}
