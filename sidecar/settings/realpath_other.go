//go:build !windows && !darwin

package settings

import "path/filepath"

// RealPath gives the one spelling of an existing path by which a vault is known.
func RealPath(absPath string) (string, error) { return filepath.EvalSymlinks(absPath) }
