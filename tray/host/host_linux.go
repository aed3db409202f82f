package host

import (
	"context"
	"os/exec"
	"strings"
	"unicode/utf8"

	"github.com/atotto/clipboard"
	"github.com/godbus/dbus/v5"
	"golang.org/x/text/encoding/unicode"

	"vaultlink/installer/sessionbus"
)

// writeClipboard gives text outside ASCII to WSL's clip.exe itself, in UTF-16.
// The library would give it UTF-8, which it reads in a legacy code page.
func writeClipboard(text string) error {
	clip := exec.Command("clip.exe")
	if clip.Err != nil || len(text) == utf8.RuneCountInString(text) {
		return clipboard.WriteAll(text)
	}
	// A byte order mark would be pasted too.
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(text)
	if err != nil {
		return err
	}
	clip.Stdin = strings.NewReader(encoded)
	return clip.Run()
}

func pickers() [][]string {
	return [][]string{
		{"zenity", "--file-selection", "--directory", "--title=Add a folder"},
		{"kdialog", "--title", "Add a folder", "--getexistingdirectory"},
	}
}

// Notify shows a desktop notification.
func Notify(title, body string) error {
	// The bus may first have to start the notification server.
	ctx, cancel := context.WithTimeout(context.Background(), 5*patience)
	defer cancel()
	bus, err := sessionbus.Open(ctx)
	if err != nil {
		return err
	}
	defer bus.Close()
	body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body) // it is markup
	return bus.Object("org.freedesktop.Notifications", "/org/freedesktop/Notifications").CallWithContext(ctx,
		"org.freedesktop.Notifications.Notify", 0,
		"vaultlink", uint32(0), "vaultlink", title, body, []string{}, map[string]dbus.Variant{}, int32(-1)).Err
}
