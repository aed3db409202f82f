package host

import (
	"os"

	"github.com/atotto/clipboard"
	"github.com/gen2brain/beeep"
)

// writeClipboard sets a locale, since an app has none and pbcopy would then read Mac Roman.
func writeClipboard(text string) error {
	if err := os.Setenv("LC_ALL", "en_US.UTF-8"); err != nil {
		return err
	}
	return clipboard.WriteAll(text)
}

func pickers() [][]string {
	return [][]string{{"osascript", "-e", "activate", "-e", `POSIX path of (choose folder with prompt "Add a folder")`}}
}

// Notify shows a desktop notification.
func Notify(title, body string) error { return beeep.Notify(title, body, "") }
