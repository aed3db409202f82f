package installer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"vaultlink/installer/receipt"
)

// maxConfigFile bounds, in bytes, what is read from a vault's config folder.
const maxConfigFile = 4 << 20

// draftSuffix marks a file that is being written. It is fixed, so that what a
// killed install left can be told from the user's files.
const draftSuffix = ".vaultlink-draft"

var errSymlink = errors.New("vaultlink does not write through symlinks that are absolute or leave the vault; make it a plain file or folder, or install the plugin by hand")

// confine gives the absolute form of a vault's path, which need not exist, or
// fails if a symlink on the way leaves the vault. The vault may be a stranger's.
func confine(root, name string) (string, error) {
	vault, err := os.OpenRoot(root)
	if err != nil {
		return "", err
	}
	defer vault.Close()
	path := filepath.Join(root, name)
	_, err = vault.Stat(name)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return path, nil
	}
	// The error for an escape has no name. It is the one that a plain Stat lacks.
	if _, plain := os.Stat(path); plain == nil || errors.Is(plain, fs.ErrNotExist) {
		return "", fmt.Errorf("%s is behind a symlink, and %w", path, errSymlink)
	}
	return "", fmt.Errorf("cannot reach %s: %w", path, errors.Unwrap(err))
}

// readVaultFile reads a small file. It opens no pipe or device, which could hang.
func readVaultFile(root, name string) ([]byte, error) {
	path, err := confine(root, name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Mode().Type()&^fs.ModeIrregular != 0 || info.Size() > maxConfigFile {
		return nil, fmt.Errorf("%s is not a plain file of at most %d MB; move it away", path, maxConfigFile>>20)
	}
	return os.ReadFile(path)
}

// writeVaultFile replaces a file atomically; a symlink there is replaced, not
// followed. Unlike our own files these are not owner-only, because Obsidian or a
// sync program may run as another user.
func writeVaultFile(path string, data []byte) error {
	if err := receipt.Expect(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	_ = os.Remove(path + draftSuffix)
	draft, err := os.OpenFile(path+draftSuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if old, err := os.Lstat(path); err == nil && old.Mode().IsRegular() {
		_ = draft.Chmod(old.Mode()) // some file systems have no modes
	}
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(draft.Name(), path)
}

// removeVaultFile removes a file and its draft, and says whether the file was there.
func removeVaultFile(path string) (removed bool, err error) {
	_ = os.Remove(path + draftSuffix)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	err = os.Remove(path)
	return err == nil, err
}
