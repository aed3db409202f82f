// Package early starts `vaultlink hook` before main does. Claude Code runs three
// hooks around each tool call in every project, and a quarter of a hook's time is
// the init of libraries that it does not use. Those all wait for package net, and
// Go sets this one up before net. Where it does not, as on Windows, only the gain
// is lost.
package early

import (
	"os"
	"time"

	"vaultlink/sidecar/hooks/incoming"
)

var (
	// Began is when the process started.
	Began = time.Now()
	// Hook is the call that main is to answer, if the process is a hook.
	Hook *incoming.Call
)

func init() {
	if len(os.Args) != 2 || os.Args[1] != "hook" {
		return
	}
	if Hook = incoming.Read(os.Stdin); Hook == nil {
		os.Exit(0)
	}
	os.Unsetenv("PATH") // a hook runs no program, but kardianos/service would search for four
}
