//go:build !windows

package host

import "os/exec"

// HideWindow keeps a child process from opening a console, as only Windows would.
func HideWindow(*exec.Cmd) {}
