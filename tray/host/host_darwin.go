package host

import "github.com/gen2brain/beeep"

func pickers() [][]string {
	return [][]string{{"osascript", "-e", "activate", "-e", `POSIX path of (choose folder with prompt "Add a folder")`}}
}

// Notify shows a desktop notification.
func Notify(title, body string) error { return beeep.Notify(title, body, "") }
