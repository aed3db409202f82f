package history

import (
	"crypto/sha256"
	"sync"

	"vaultlink/graph"
	"vaultlink/sidecar/privacy"
	"vaultlink/sidecar/rewrite"
)

// typing tells the user's edits from a running tool's. A text that the editor
// held unsaved before it reached the disk is the user's.
type typing struct {
	abs func(path string) string

	mu       sync.Mutex
	watching bool // a tool is running
	notes    map[string]*typedNote
}

type typedNote struct {
	latest    string
	texts     map[[sha256.Size]byte]bool // all that the editor has held
	saved     bool
	sightings []sighting // since the last checkpoint
}

// A sighting is a text seen on the disk, and what was known of the editor then.
type sighting struct {
	text, latest string
	typed        bool
}

// Typed takes a note's unsaved text from the editor.
func (r *Recorder) Typed(path, text string) {
	t := &r.typing
	t.mu.Lock()
	defer t.mu.Unlock()
	n := t.notes[path]
	if n == nil {
		n = &typedNote{texts: map[[sha256.Size]byte]bool{}}
		t.notes[path] = n
	}
	n.texts[sha256.Sum256([]byte(text))] = true
	t.look(path, n)
	n.latest, n.saved = text, false
}

// Saved says that the editor no longer holds unsaved text of a note.
func (r *Recorder) Saved(path string) {
	t := &r.typing
	t.mu.Lock()
	defer t.mu.Unlock()
	if n := t.notes[path]; n != nil && t.watching {
		t.look(path, n)
		n.saved = true
	} else {
		delete(t.notes, path)
	}
}

func (t *typing) watch(on bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.watching = on; !on {
		t.reset()
	}
}

func (t *typing) reset() {
	for path, n := range t.notes {
		if n.sightings = nil; n.saved {
			delete(t.notes, path)
		}
	}
}

func (t *typing) look(path string, n *typedNote) {
	if !t.watching {
		return
	}
	if text, err := privacy.ReadRegular(t.abs(path), privacy.MaxNote); err == nil {
		n.see(text)
	}
}

func (n *typedNote) see(text string) {
	if last := len(n.sightings) - 1; last < 0 || n.sightings[last].text != text {
		n.sightings = append(n.sightings, sighting{text, n.latest, n.texts[sha256.Sum256([]byte(text))]})
	}
}

// takeOut cuts what the user typed out of the changes. The caller holds mu.
func (t *typing) takeOut(changes []graph.Change) (rest []graph.Change) {
	for _, c := range changes {
		n := t.notes[c.Path]
		if n == nil || c.Before != nil && c.Before.Note == nil || c.After != nil && c.After.Note == nil {
			rest = append(rest, c)
		} else {
			rest = append(rest, n.takeOut(c)...)
		}
	}
	t.reset()
	return rest
}

// takeOut follows a note from one sighting to the next, and gives the changes
// that were not typed.
func (n *typedNote) takeOut(c graph.Change) (rest []graph.Change) {
	model := c.Before
	if c.After != nil {
		model = c.After
		n.see(c.After.Note.Text)
	}
	holding := func(text string) *graph.File { return graph.NewFile(model.DiskPath(), text, model.Stamp) }
	current := c.Before
	for _, s := range n.sightings {
		next := holding(s.text)
		// Obsidian makes a new note empty.
		if !s.typed && (current != nil || s.text != "") && (current == nil || current.Note.Text != s.text) {
			if current != nil && s.latest != "" && includes(s.text, current.Note.Text, s.latest) {
				current = holding(s.latest) // saved, and changed again before we looked
			}
			rest = append(rest, graph.Change{Path: c.Path, Before: current, After: next})
		}
		current = next
	}
	if c.After == nil {
		rest = append(rest, graph.Change{Path: c.Path, Before: current})
	}
	return rest
}

// includes says whether the text already has the edit from base to edited.
func includes(text, base, edited string) bool {
	merged, clean := rewrite.Merge(base, edited, text)
	return clean && merged == text
}
