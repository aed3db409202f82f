package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"vaultlink/sidecar/settings"
)

// vaultArgument gives the real path of the vault that an optional VAULT
// argument names, else of the one that holds the current folder.
func vaultArgument(args []string) (string, error) {
	if len(args) > 0 {
		return realFolder(args[0])
	}
	s, err := settings.Load()
	if err != nil {
		return "", err
	}
	if root, ok := s.Locate("."); ok {
		return root, nil
	}
	return "", errors.New("the current folder is in no vault; name the vault's folder")
}

// realFolder gives the absolute path of a folder, with its symlinks resolved.
func realFolder(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no folder %s; check the path", path)
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file; name the vault's folder", path)
	}
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	return settings.RealPath(path)
}

// vaultAround gives the vault of which a folder is only a part: the folder is
// no vault itself, and has never been served as one.
func vaultAround(folder string) (root string, ok bool) {
	s, _ := settings.Load() // whoever goes on to use them reports the damage
	root, ok = s.Locate(folder)
	return root, ok && root != folder && s.Vaults[folder].Port == 0
}

// pathArgument gives the vault of a path argument, and the path made absolute.
func pathArgument(path string) (root, absolute string, err error) {
	s, err := settings.Load()
	if err != nil {
		return "", "", err
	}
	if absolute, err = filepath.Abs(path); err != nil {
		return "", "", err
	}
	if root, ok := s.Locate(absolute); ok {
		return root, absolute, nil
	}
	root, err = realFolder(plainVault(path, absolute))
	return root, absolute, err
}

// plainVault gives the folder that stands for the vault of a path in no known
// one. Home never does: it has a .claude too, and holds everything.
func plainVault(given, absolute string) string {
	if settings.IsFolder(absolute) {
		return absolute
	}
	home, _ := os.UserHomeDir() // settings.Load reports a missing home
	home, _ = realFolder(home)
	if here, _ := realFolder("."); filepath.IsLocal(given) && here != home {
		return here
	}
	hasRules := func(folder string) bool { return folder == home || settings.IsFolder(filepath.Join(folder, ".claude")) }
	if project, ok := settings.Innermost(filepath.Dir(absolute), hasRules); ok && project != home {
		return project
	}
	return filepath.Dir(absolute)
}
