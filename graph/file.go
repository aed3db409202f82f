// Package graph holds a vault's files and the links between them, as an
// immutable snapshot. It reads no file, socket or clock.
package graph

import (
	"strings"
	"sync/atomic"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph/note"
)

// Stamp tells one version of a file on disk from another. The graph only carries it.
type Stamp struct {
	Size, ModTime, ChangeTime int64
	Inode                     uint64
	Mode                      uint32 // permission bits
	HardLinked                bool   // the file has other names
}

// ReadOnly says whether nobody may write the file.
func (s Stamp) ReadOnly() bool { return s.Mode&0o222 == 0 }

// File is one file of the vault. It must not change once it is in a snapshot.
type File struct {
	// Path is relative to the vault, with slashes, in NFC.
	Path  string
	Stamp Stamp
	// Note is nil for an attachment and for an unread file.
	Note *note.Note
	// Unread says why a note or canvas was not read.
	Unread string
	// Verdict is a cache for whoever decides privacy. The graph never reads it.
	Verdict atomic.Uint32

	diskPath string
	linkKeys []nameKey // of each of Note.Links
}

// HasText reports whether a file of this name is parsed: a note or a canvas.
func HasText(path string) bool { return IsMarkdown(path) || hasSuffixFold(path, ".canvas") }

// IsMarkdown reports whether a file of this name is a Markdown note.
func IsMarkdown(path string) bool { return hasSuffixFold(path, ".md") }

// NewFile parses a note or a canvas; any other file is an attachment. The path
// is spelled as on disk.
func NewFile(path, text string, stamp Stamp) *File {
	if !HasText(path) {
		return NewAttachment(path, stamp)
	}
	parse := note.ParseCanvas
	if IsMarkdown(path) {
		parse = note.Parse
	}
	// Apart, the two have the sizes of the parser's garbage, which would leave
	// holes between them all over the heap.
	both := &struct {
		file File
		note note.Note
	}{File{Path: norm.NFC.String(path), Stamp: stamp, diskPath: path}, *parse(text)}
	f := &both.file
	f.Note = &both.note
	f.linkKeys = make([]nameKey, len(f.Note.Links))
	for i, link := range f.Note.Links {
		f.linkKeys[i] = keyOf(f.linkPath(link))
	}
	return f
}

// NewAttachment returns a file that is only a target of links.
func NewAttachment(path string, stamp Stamp) *File {
	return &File{Path: norm.NFC.String(path), Stamp: stamp, diskPath: path}
}

// NewUnread returns a note that is a target of links, but whose text is not known.
func NewUnread(path string, stamp Stamp, reason string) *File {
	f := NewAttachment(path, stamp)
	f.Unread = reason
	return f
}

// At gives the same file at another path.
func (f *File) At(path string) *File {
	if f.Note == nil {
		return NewUnread(path, f.Stamp, f.Unread)
	}
	return NewFile(path, f.Note.Text, f.Stamp)
}

// DiskPath is Path as the disk spells it, which may not be NFC.
func (f *File) DiskPath() string { return f.diskPath }

// linkPath is the path of one of the file's links, or its own for `[[#Heading]]`.
func (f *File) linkPath(link note.Link) string {
	if path, _ := f.Note.Target(link); path != "" {
		return path
	}
	return f.Path
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

// splitPath returns a path's folder, with no final slash, and its last segment.
func splitPath(path string) (folder, name string) {
	slash := strings.LastIndexByte(path, '/')
	return path[:max(slash, 0)], path[slash+1:]
}
