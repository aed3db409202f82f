package privacy

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"vaultlink/graph"
	"vaultlink/sidecar/settings"
)

// MaxNote is the size in bytes of the largest note that is indexed.
const MaxNote = 20 << 20

// TooLarge is why a larger note is unread, once its start has shown that it is
// not marked. A note that is unread for any other reason is private.
const TooLarge = "larger than 20 MiB"

// File decides for one absolute path, which need not exist, with no index. A
// file in no vault is not private.
func File(absPath string, s settings.Settings) (private bool) {
	absPath = plainPath(absPath)
	// Each folder on the way may be a symlink, and the rules go by every spelling.
	for folder, rel := absPath, ""; ; {
		if resolved := RealPath(folder); fileUnder(resolved, rel, s) {
			return true
		} else if resolved == folder || folder == filepath.Dir(folder) {
			return false
		}
		folder, rel = filepath.Dir(folder), path.Join(filepath.Base(folder), rel)
	}
}

// fileUnder decides for rel under a real path, by the vault that holds that path.
func fileUnder(folder, rel string, s settings.Settings) bool {
	root := ""
	for above, below := folder, rel; ; above, below = filepath.Dir(above), path.Join(filepath.Base(above), below) {
		if isVault(above, s) {
			root, rel = above, below
		}
		if above == filepath.Dir(above) {
			break
		}
	}
	if root == "" {
		return false
	}
	var layout Layout
	for inner := path.Dir(rel); inner != "."; inner = path.Dir(inner) {
		if exists(filepath.Join(root, inner, ".claude")) || exists(filepath.Join(root, inner, ".obsidian")) {
			layout.Projects = append(layout.Projects, inner)
		}
	}
	// A damaged rule file is no note, and an agent may be asked to mend it.
	isRuleFile := path.Base(path.Dir(rel)) == ".claude" && path.Ext(rel) == ".json"
	return !isRuleFile && Load(root, s, layout).Path(rel) || graph.HasText(strings.ToLower(rel)) && MarkedOnDisk(filepath.Join(root, rel))
}

func isVault(folder string, s settings.Settings) bool {
	for root := range s.Vaults {
		if foldAbsolute(root) == foldAbsolute(folder) {
			return true
		}
	}
	return exists(filepath.Join(folder, ".obsidian"))
}

// MarkedOnDisk reports whether the note at an absolute path is marked private,
// or exists and cannot be read.
func MarkedOnDisk(absPath string) bool {
	head, err := ReadRegular(absPath, 64<<10)
	if _, closed := frontmatter(head); err == nil && !closed {
		head, err = ReadRegular(absPath, MaxNote)
	}
	if err != nil {
		return !missing(err) && !errors.Is(err, syscall.EISDIR)
	}
	return Marked(head)
}

// ReadRegular reads at most limit bytes of a file, and never opens a FIFO or a
// device, which could block.
func ReadRegular(absPath string, limit int64) (string, error) {
	info, err := os.Stat(absPath)
	switch {
	case err != nil:
		return "", err
	case info.IsDir():
		return "", syscall.EISDIR
	case info.Mode().Type()&^fs.ModeIrregular != 0: // OneDrive's files are irregular
		return "", errors.New("it is not a regular file")
	}
	file, err := os.OpenFile(absPath, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit))
	return string(data), err
}

// RealPath resolves the links in an absolute path, which need not exist.
func RealPath(absPath string) string {
	hops := 40
	return followLinks(plainPath(absPath), &hops)
}

// followLinks adds what EvalSymlinks leaves out: missing files, links that lead
// to them, and the junctions of Windows.
func followLinks(path string, hops *int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		if path = resolved; filepath.Separator == '/' {
			return path
		}
	}
	if path == filepath.Dir(path) {
		return path
	}
	folder := followLinks(filepath.Dir(path), hops)
	path = filepath.Join(folder, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil || *hops == 0 {
		return path
	}
	*hops--
	if !filepath.IsAbs(target) {
		target = filepath.Join(folder, target)
	}
	return followLinks(plainPath(target), hops)
}

// plainPath drops what Windows ignores when it opens a file: the \\?\ prefix, a
// stream's name, and final dots and spaces.
func plainPath(path string) string {
	if filepath.Separator == '\\' {
		path = strings.Replace(filepath.FromSlash(path), `\\?\UNC\`, `\\`, 1)
		path = strings.TrimPrefix(strings.TrimPrefix(path, `\\?\`), `\\.\`)
		volume := filepath.VolumeName(path)
		rest, _, _ := strings.Cut(path[len(volume):], ":")
		path = volume + rest
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
