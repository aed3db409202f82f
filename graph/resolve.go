package graph

import (
	"strings"

	"vaultlink/graph/note"
)

// Resolution is where a link leads.
type Resolution struct {
	// File is nil if the link leads nowhere, or is withheld.
	File *File
	// Ambiguous marks a tie that Obsidian breaks unpredictably. File is then
	// the first in the order of paths.
	Ambiguous bool
	// Rival is the next file in that tie. A view reports no tie with a private file.
	Rival *File
	// Unfollowed marks a link into a symlinked folder that is not read.
	Unfollowed bool
	// MaybeUnfollowed marks a link that names no such folder and finds no file,
	// but could lead into one, as a bare `[[Note]]` can.
	MaybeUnfollowed bool
	// Withheld marks a link to a private file.
	Withheld bool
}

// Resolve finds the file that Obsidian opens for a link's path, as
// note.Target gives it, in the note at from.
func (s *Snapshot) Resolve(from, linkPath string) Resolution {
	if linkPath == "" {
		return Resolution{File: s.File(from)}
	}
	_, name := splitPath(linkPath)
	listed := s.named.get(keyOf(name))
	if len(listed) == 1 && name == linkPath {
		if files, _ := candidates(listed, name); len(files) == 1 {
			return Resolution{File: files[0]}
		}
	}
	group := s.namesakesAmong(listed, name)
	folder, _ := splitPath(fold(from))
	path := joinRelative(folder, fold(linkPath)+group.extension)
	r := group.choose(folder, path)
	if r.File == nil && len(s.options.Unfollowed) > 0 {
		r.Unfollowed = s.isUnfollowed(path)
		r.MaybeUnfollowed = !r.Unfollowed && !isAnchored(linkPath)
	}
	return r
}

// ResolveLink is Resolve for one of a file's own links.
func (s *Snapshot) ResolveLink(from *File, link note.Link) Resolution {
	path, _ := from.Note.Target(link)
	return s.Resolve(from.Path, path)
}

// SameName compares names or paths as links do, ignoring case and the kind of space.
func SameName(a, b string) bool { return a == b || fold(a) == fold(b) }

// fold returns the form in which paths are compared: in lower case, and with
// plain spaces for no-break ones, which macOS puts in the names of screenshots.
func fold(path string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(path), "\u00a0", " "), "\u202f", " ")
}

// joinRelative joins a path that starts with ./ or ../ to a folder. Dots in
// the middle of a path mean nothing, and the root is its own parent.
func joinRelative(folder, path string) string {
	rest, relative := strings.CutPrefix(path, "./")
	for strings.HasPrefix(rest, "../") {
		folder, _ = splitPath(folder)
		rest, relative = rest[len("../"):], true
	}
	if !relative || folder == "" {
		return rest
	}
	return folder + "/" + rest
}

// isUnfollowed reports whether a folded link path leads through a folder
// that is not read. Like any link, it may leave out the folders above.
func (s *Snapshot) isUnfollowed(path string) bool {
	path = strings.TrimPrefix(path, "/")
	for _, folder := range s.options.Unfollowed {
		for tail := fold(folder) + "/"; tail != ""; _, tail, _ = strings.Cut(tail, "/") {
			if strings.HasPrefix(path, tail) {
				return true
			}
		}
	}
	return false
}

// isAnchored reports whether a link path says which folder it starts from.
func isAnchored(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return first == "" || first == "." || first == ".."
}
