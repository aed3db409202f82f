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

// pathArgument gives the vault of a path argument, and the path made absolute.
// A folder of Markdown that is no known vault stands for one: the current
// folder if it holds the path, else the path's own.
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
	folder := filepath.Dir(absolute)
	if info, err := os.Stat(absolute); err == nil && info.IsDir() {
		folder = absolute
	} else if filepath.IsLocal(path) {
		folder = "."
	}
	root, err = realFolder(folder)
	return root, absolute, err
}
