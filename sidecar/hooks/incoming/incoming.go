// Package incoming reads what a hook is called with, and tells the calls that
// concern no vault. For the sake of package early, it keeps clear of net.
package incoming

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"vaultlink/sidecar/settings"
)

// maxInput is the size in bytes of the largest event that is answered.
const maxInput = 64 << 20

// A Call is one event, and the settings under which it is answered.
type Call struct {
	Input
	Settings settings.Settings
	Damaged  bool // the settings
}

// Read gives the call on stdin, or nil if there is surely nothing to answer.
func Read(stdin io.Reader) *Call {
	defer func() { _ = recover() }() // a panic's exit code of 2 would block the user's prompt
	c := &Call{}
	err := json.NewDecoder(io.LimitReader(stdin, maxInput)).Decode(&c.Input)
	// Other tools use our fields' names for other types; the rest still decodes.
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mismatch {
		return nil
	}
	c.Settings, err = settings.Load()
	if c.Damaged = err != nil; c.Damaged || c.Refusable() || LaunchPort() != 0 {
		return c
	}
	if _, inVault := StartVault(c.Settings, c.Folder); inVault {
		return c
	}
	return nil
}

// Refusable says whether a tool is about to touch a file, which may be private
// wherever the agent started.
func (c *Call) Refusable() bool { return c.Name == BeforeTool && c.File() != "" }

// LaunchPort is the port in the agent's launch line, or 0.
func LaunchPort() int {
	port, _ := strconv.Atoi(os.Getenv("CLAUDE_CODE_SSE_PORT"))
	return port
}

// StartFolder is where the agent started. It prefers the variable, because cwd
// follows the shell's cd.
func StartFolder(cwd string) string {
	folder, _ := filepath.Abs(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), cwd))
	return folder
}

// StartVault gives the enabled vault in which the agent started.
func StartVault(s settings.Settings, cwd string) (root string, ok bool) {
	return settings.Innermost(StartFolder(cwd), func(folder string) bool { return s.Vaults[folder].Enabled })
}
