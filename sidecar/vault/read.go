package vault

import (
	"io/fs"
	"path/filepath"
	"time"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
	"vaultlink/sidecar/privacy"
)

const (
	inTheCloud = "not downloaded from the cloud"
	unparsable = "the parser failed on it"
)

// A status is what the system says of a file without opening it.
type status struct {
	stamp       graph.Stamp
	regular     bool
	placeholder bool // reading it would download it
}

func (w *walk) readBatch(b batch, texts *pack) {
	files := make([]*graph.File, 0, len(b.entries))
	var racy []string
	relPrefix, absPrefix := "", w.abs(b.folder)+string(filepath.Separator)
	if b.folder != "" {
		relPrefix = b.folder + "/"
	}
	now := time.Now()
	for _, entry := range b.entries {
		rel := relPrefix + entry.Name()
		if file := w.load(rel, absPrefix+entry.Name(), entry, b.force, texts); file != nil {
			files = append(files, file)
			if file.Note != nil && tooRecent(file.Stamp, now) {
				racy = append(racy, rel)
			}
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.files = append(w.files, files...)
	for _, rel := range racy {
		w.racy[rel] = true
	}
	for _, file := range files {
		if file.Unread != "" {
			w.unread[file.DiskPath()] = file.Unread
		}
	}
}

// load gives the indexed file itself if nothing changed, and nil if it is gone.
func (w *walk) load(rel, absPath string, entry fs.DirEntry, force bool, texts *pack) *graph.File {
	found, err := stat(absPath, entry)
	if gone(err) || err == nil && !found.regular {
		return nil
	}
	var old *graph.File
	if w.index.snapshot != nil {
		old = w.index.snapshot.File(norm.NFC.String(rel))
	}
	if old != nil && (old.Stamp != found.stamp || old.DiskPath() != rel) {
		old = nil
	}
	if old != nil && (!graph.HasText(rel) || old.Unread == "" && !force && !w.index.racy[rel]) {
		return old
	}
	if !graph.HasText(rel) {
		return graph.NewAttachment(rel, found.stamp)
	}
	var text, unread string
	if err == nil {
		text, unread, err = readNote(absPath, found, texts)
	}
	if gone(err) {
		return nil
	} else if err != nil {
		unread = cause(err)
	}
	switch {
	case old != nil && old.Unread == unread && (old.Note == nil || old.Note.Text == text):
		return old
	case unread != "":
		return graph.NewUnread(rel, found.stamp, unread)
	}
	return parse(rel, text, found.stamp)
}

func readNote(absPath string, found status, texts *pack) (text, unread string, err error) {
	switch {
	case found.placeholder:
		return "", inTheCloud, nil
	case found.stamp.Size <= privacy.MaxNote:
		text, err = readFile(absPath, texts.take(int(found.stamp.Size)))
		return text, "", err
	case privacy.MarkedOnDisk(absPath):
		return "", privacy.TooLarge + ", and private", nil
	}
	return "", privacy.TooLarge, nil
}

// parse keeps a bug that one note brings out from ending the sidecar at every start.
func parse(rel, text string, stamp graph.Stamp) (file *graph.File) {
	defer func() {
		if recover() != nil {
			file = graph.NewUnread(rel, stamp, unparsable)
		}
	}()
	return graph.NewFile(rel, text, stamp)
}

// tooRecent reports whether a write after now could fall in the same tick of the
// file system's clock as the last one. FAT ticks every two seconds.
func tooRecent(stamp graph.Stamp, now time.Time) bool {
	tick := 50 * time.Millisecond
	if stamp.ModTime%int64(10*time.Millisecond) == 0 {
		tick = 3 * time.Second
	}
	return stamp.ChangeTime > now.Add(-tick).UnixNano()
}
