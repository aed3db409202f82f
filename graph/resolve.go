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
	candidates, extension := s.candidates(name)
	if len(candidates) == 1 && name == linkPath {
		return Resolution{File: candidates[0]}
	}
	folder, _ := splitPath(fold(from))
	path := joinRelative(folder, fold(linkPath)+extension)
	r := choose(candidates, folder, path)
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

// candidates returns the files of that name, or else those of that name with
// .md added, and the extension that it added.
func (s *Snapshot) candidates(name string) (files []*File, extension string) {
	listed := s.named.get(keyOf(name))
	if strings.Contains(name, ".") {
		if files = filesNamed(listed, name, ""); len(files) > 0 {
			return files, ""
		}
	}
	return filesNamed(listed, name, ".md"), ".md"
}

func filesNamed(files []*File, name, extension string) []*File {
	return without(files, func(f *File) bool {
		_, own := splitPath(f.Path)
		return !hasSuffixFold(own, extension) || !sameName(own[:len(own)-len(extension)], name)
	})
}

func sameName(a, b string) bool { return a == b || fold(a) == fold(b) }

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

// choose picks among files of the right name. The folder is the linking
// note's, and like path it is folded. As in Obsidian, prefixes and
// suffixes are compared as plain strings, not by segment.
func choose(candidates []*File, folder, path string) Resolution {
	path, rooted := strings.CutPrefix(path, "/")
	var best Resolution
	var bestNear bool
	var bestLength int
	for _, f := range candidates {
		folded := fold(f.Path)
		if folded == path {
			return Resolution{File: f}
		}
		if rooted || !strings.HasSuffix(folded, path) {
			continue
		}
		near, length := strings.HasPrefix(folded, folder), note.Units(f.Path)
		switch {
		case best.File == nil, near && !bestNear, near == bestNear && length < bestLength:
			best, bestNear, bestLength = Resolution{File: f}, near, length
		case near == bestNear && length == bestLength && !best.Ambiguous:
			best.Ambiguous, best.Rival = true, f
		}
	}
	return best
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
