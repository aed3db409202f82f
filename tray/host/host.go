// Package host is what the tray asks of the desktop around it: the clipboard,
// notifications, a folder picker, and opening things.
package host

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"strings"
	"time"

	"github.com/atotto/clipboard"
	"github.com/pkg/browser"
)

// patience is how long the desktop gets to answer.
const patience = 2 * time.Second

// Copy puts text on the clipboard. The library would wait for ever on a hung tool.
func Copy(text string) error {
	if clipboard.Unsupported {
		return errors.New("there is no clipboard tool; install wl-clipboard or xclip, and start vaultlink again")
	}
	done := make(chan error, 1)
	go func() { done <- writeClipboard(text) }()
	select {
	case err := <-done:
		if err != nil {
			return fmt.Errorf("the clipboard cannot be reached (%w); copy the line by hand", err)
		}
		return nil
	case <-time.After(patience):
		return errors.New("the clipboard does not answer; copy the line by hand")
	}
}

// Open shows the file or folder at an absolute path in the user's program for it.
// It makes no file: URL, whose escapes Windows does not read as UTF-8.
func Open(path string) error {
	if err := browser.OpenURL(path); err != nil {
		return fmt.Errorf("no program would open %s (%w); open it by hand", path, err)
	}
	return nil
}

// OpenInObsidian shows a vault by its id, since Obsidian may know it by another path than ours.
func OpenInObsidian(id string) error {
	if err := browser.OpenURL("obsidian://open?vault=" + url.QueryEscape(id)); err != nil {
		return fmt.Errorf("no program would open an obsidian:// link (%w); start Obsidian by hand", err)
	}
	return nil
}

// PickFolder asks the user for a folder. It gives "" if they cancel.
func PickFolder(ctx context.Context) (string, error) {
	for _, picker := range pickers() {
		cmd := exec.CommandContext(ctx, picker[0], picker[1:]...)
		HideWindow(cmd)
		out, err := cmd.Output()
		switch {
		case errors.Is(err, exec.ErrNotFound):
			continue
		case err == nil:
			return strings.TrimRight(string(out), "\r\n"), nil
		case cmd.ProcessState.ExitCode() == 1: // each picker exits 1 on Cancel
			return "", nil
		}
		return "", fmt.Errorf("the folder picker failed (%w); run `vaultlink enable FOLDER` instead", err)
	}
	return "", errors.New("there is no folder picker; install zenity or kdialog, or run `vaultlink enable FOLDER`")
}
