package vault

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"vaultlink/sidecar/privacy"
)

// ErrOutside refuses a path. It does not repeat the path, or say where it leads.
var ErrOutside = errors.New("the path is outside the vault; give one inside it")

// Rel is the path guard. It takes an absolute or vault-relative path, which need
// not exist, and gives the vault-relative path, in NFC, of what it leads to.
func (v *Vault) Rel(given string) (string, error) {
	root := v.config.Root
	if !filepath.IsAbs(given) {
		if !filepath.IsLocal(given) {
			return "", ErrOutside
		}
		given = v.Abs(filepath.ToSlash(given))
	}
	if strings.ContainsRune(given, 0) {
		return "", ErrOutside
	}
	resolved := privacy.RealPath(given)
	if rel, ok := relative(root, resolved); ok {
		return norm.NFC.String(rel), nil
	}
	// Until the first walk ends, no linked folder is known.
	if s := v.state.Load(); s != nil && s.layout != nil {
		for link, target := range s.layout.followed {
			if rel, ok := relative(target, resolved); ok {
				return norm.NFC.String(path.Join(link, rel)), nil
			}
		}
	}
	// macOS takes the root in any case and Unicode form.
	rootInfo, err := os.Stat(root)
	for folder := resolved; err == nil && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if info, err := os.Stat(folder); err == nil && os.SameFile(info, rootInfo) {
			rel, _ := relative(folder, resolved)
			return norm.NFC.String(rel), nil
		}
	}
	return "", ErrOutside
}

// Abs gives the absolute path of a vault-relative one, spelled as on disk.
func (v *Vault) Abs(rel string) string {
	found := v.config.Root
	for name := range strings.SplitSeq(rel, "/") {
		found = filepath.Join(found, nameOnDisk(found, name))
	}
	return found
}

func nameOnDisk(folder, name string) string {
	if norm.NFD.IsNormalString(name) && norm.NFC.IsNormalString(name) {
		return name
	}
	if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
		return name
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if norm.NFC.String(entry.Name()) == norm.NFC.String(name) {
			return entry.Name()
		}
	}
	return name
}

// relative gives the path, with slashes, of what is at or under a folder. The
// folder itself is "".
func relative(folder, absPath string) (string, bool) {
	rel, err := filepath.Rel(folder, absPath)
	if err != nil || !filepath.IsLocal(rel) {
		return "", false
	}
	if rel == "." {
		return "", true
	}
	return filepath.ToSlash(rel), true
}
