package vault

import (
	"sync"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
	"vaultlink/sidecar/privacy"
)

// unsaved is the editor's text of the notes that differ from the disk.
type unsaved struct {
	mu      sync.Mutex
	buffers map[string]*buffer
}

type buffer struct {
	text   string
	marked bool
	file   *graph.File // parsed for the first question, since most keystrokes have none
}

// SetUnsaved lays the editor's text over a note.
func (v *Vault) SetUnsaved(path, text string) {
	next := &buffer{text: text, marked: privacy.Marked(text)}
	path = norm.NFC.String(path)
	u := &v.unsaved
	u.mu.Lock()
	defer u.mu.Unlock()
	if last := u.buffers[path]; next.marked && (last == nil || !last.marked) {
		v.changed.raise()
	}
	if u.buffers == nil {
		u.buffers = map[string]*buffer{}
	}
	u.buffers[path] = next
}

// ClearUnsaved goes back to the disk's text of a note.
func (v *Vault) ClearUnsaved(path string) {
	v.unsaved.mu.Lock()
	defer v.unsaved.mu.Unlock()
	delete(v.unsaved.buffers, norm.NFC.String(path))
}

// ClearAllUnsaved goes back to the disk's text of every note.
func (v *Vault) ClearAllUnsaved() {
	v.unsaved.mu.Lock()
	defer v.unsaved.mu.Unlock()
	clear(v.unsaved.buffers)
}

// Unsaved gives the editor's text of a note, if it is not saved.
func (v *Vault) Unsaved(path string) (text string, ok bool) {
	v.unsaved.mu.Lock()
	defer v.unsaved.mu.Unlock()
	if b := v.unsaved.buffers[norm.NFC.String(path)]; b != nil {
		return b.text, true
	}
	return "", false
}

func (u *unsaved) marked(path string) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.buffers[path] != nil && u.buffers[path].marked
}

// over gives the snapshot, with the unsaved text if asked, and the notes that
// are marked private in either of their two texts.
func (u *unsaved) over(saved *graph.Snapshot, withText bool) (*graph.Snapshot, map[string]bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	hidden := map[string]bool{}
	var put []*graph.File
	for path, b := range u.buffers {
		onDisk := saved.File(path)
		switch {
		case onDisk == nil:
		case b.marked || onDisk.Note != nil && privacy.Marked(onDisk.Note.Text):
			hidden[path] = true
		case withText && onDisk.Note != nil && onDisk.Note.Text != b.text && len(b.text) <= privacy.MaxNote:
			if b.file == nil {
				b.file = parse(onDisk.DiskPath(), b.text, onDisk.Stamp)
			}
			put = append(put, b.file)
		}
	}
	if len(put) == 0 {
		return saved, hidden
	}
	return saved.With(put, nil), hidden
}
