package move

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
	"vaultlink/graph/relink"
	"vaultlink/sidecar/settings"
)

var errNotShown = errors.New("only what Obsidian shows can be moved: not the vault itself, nor a path with a name that starts with a dot")

// locate works out which move two paths mean. As with mv, a folder as the
// destination means into that folder; as in Obsidian, .md may be left out.
func (m *Mover) locate(s *graph.Snapshot, givenFrom, givenTo string) (move relink.Move, err error) {
	if move.From, err = m.place(givenFrom); err != nil {
		return move, err
	}
	if move.To, err = m.place(givenTo); err != nil {
		return move, err
	}
	if move.From == "" {
		return move, errNotShown
	}
	folderOnly := TrailingSlash(givenFrom) != ""
	into := TrailingSlash(givenTo) != "" || m.isFolder(move.To) && !strings.EqualFold(move.From, move.To)
	if info, err := os.Lstat(m.Vault.Abs(move.From)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return move, fmt.Errorf("%s is a symlink, which may lead elsewhere once moved; move it with mv, then run this move to mend the links", move.From)
	}
	from, found := m.existing(s, move.From, folderOnly)
	if !found {
		done, err := m.locateDone(s, move, into, folderOnly)
		// The slash says into, though mv also takes it after a folder's new name.
		if err == nil && TrailingSlash(givenTo) != "" && path.Dir(done.To) != cmp.Or(move.To, ".") && !done.LeftLinksBehind(s) {
			err = fmt.Errorf("%w, or if it was renamed to %s, leave out the last slash", notFound(move.From), done.To)
		}
		return done, err
	}
	if from == move.From+".md" && into {
		if done, err := m.locateDone(s, move, into, true); err == nil && done.LeftLinksBehind(s) {
			return move, fmt.Errorf("%s is a note, and also a folder that has gone and still has links into it; write %q for the note, or %q to mend those links", move.From, from, move.From+"/")
		}
	}
	if move.From = from; into {
		// The folder may be a symlink, so the new place is checked anew.
		if move.To, err = m.place(filepath.Join(givenTo, path.Base(from))); err != nil {
			return move, err
		}
	} else if s.File(from) != nil {
		move.To = withExtension(move.To, from)
	}
	return move, m.checkFree(s, move)
}

// locateDone is for a source that has gone, as after a plain mv.
func (m *Mover) locateDone(s *graph.Snapshot, move relink.Move, into, folderOnly bool) (relink.Move, error) {
	to, found := m.existing(s, path.Join(move.To, path.Base(move.From)), folderOnly)
	if !into || !found {
		to, found = m.existing(s, move.To, folderOnly)
	}
	if graph.IsMarkdown(move.From) && !folderOnly && s.File(to+".md") != nil && s.File(to) == nil {
		to += ".md" // not the folder of the note's name
	}
	// A folder that stands where a file was sent is no sign that the file got there.
	if !found || to == "" || s.File(to) == nil && path.Ext(move.From) != "" && path.Ext(to) == "" {
		return move, notFound(move.From)
	}
	// A mv may have changed an attachment's extension from anything.
	if s.File(to) != nil && (graph.HasText(to) || path.Ext(move.From) == "") {
		move.From = withExtension(move.From, to)
	}
	return relink.Move{From: move.From, To: to, Done: true}, nil
}

func notFound(at string) error {
	return fmt.Errorf("the vault has no file or folder %q; check the path", at)
}

// place gives the vault-relative path of a name itself. Only its folder is
// resolved, since that would follow a symlink, and on Windows undo a new case.
func (m *Mover) place(given string) (string, error) {
	if whole, err := m.Vault.Rel(given); err == nil && whole == "" {
		return "", nil
	}
	folder, name := filepath.Split(filepath.Clean(given))
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%q cannot be the name of a file in the vault", name)
	}
	inside, err := m.Vault.Rel(filepath.Clean(folder))
	at := path.Join(inside, norm.NFC.String(name))
	if err == nil && strings.Contains("/"+at, "/.") {
		err = errNotShown
	}
	return at, err
}

// TrailingSlash gives the slash that marks a path as a folder's, if it has one.
func TrailingSlash(given string) string {
	if given != "" && os.IsPathSeparator(given[len(given)-1]) {
		return string(filepath.Separator)
	}
	return ""
}

// existing finds the file or folder at a path, or else the note of that name.
func (m *Mover) existing(s *graph.Snapshot, at string, folderOnly bool) (string, bool) {
	if !folderOnly && s.File(at) != nil {
		return at, true
	}
	if m.isFolder(at) {
		if resolved, err := m.Vault.Rel(at); err == nil {
			return resolved, true
		}
	}
	if !folderOnly && s.File(at+".md") != nil {
		return at + ".md", true
	}
	return "", false
}

func (m *Mover) isFolder(at string) bool { return settings.IsFolder(m.Vault.Abs(at)) }

func (m *Mover) checkFree(s *graph.Snapshot, move relink.Move) error {
	switch {
	case move.From == move.To:
		return fmt.Errorf("%s is there already", move.From)
	case move.Of(move.To) != move.To:
		return fmt.Errorf("%s cannot be moved into itself", move.From)
	}
	taken := fmt.Errorf("%s exists, and a move never overwrites; choose another name", move.To)
	// Links ignore case, so they could not tell two such files apart.
	for _, file := range move.Files(s) {
		if rival := s.Resolve("", "/"+move.Of(file.Path)).File; rival != nil && rival != file && strings.EqualFold(rival.Path, move.Of(file.Path)) {
			return taken
		}
	}
	there, err := os.Lstat(m.Vault.Abs(move.To))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s cannot be made: %w", move.To, errors.Unwrap(err))
	}
	if here, err := os.Lstat(m.Vault.Abs(move.From)); err == nil && os.SameFile(here, there) && strings.EqualFold(move.From, move.To) {
		return nil
	}
	return taken
}
