package tray

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"time"
	"unsafe"

	"fyne.io/systray"
	"golang.org/x/sys/windows"

	"vaultlink/assets/icons"
)

func iconFile(state icons.State) []byte { return state.ICO() }

// escapeLabel keeps an ampersand from marking a shortcut.
func escapeLabel(label string) string { return strings.ReplaceAll(label, "&", "&&") }

func findDesktop(context.Context) error { return nil }

// showIcon shows the view until ctx ends. If the taskbar refuses the icon, the
// library neither tries again nor says so.
func showIcon(ctx context.Context, v *view) error {
	awaitTaskbar(ctx)
	ready := make(chan struct{})
	go func() {
		runtime.LockOSThread() // a window's messages go to the thread that made it
		systray.Run(func() { close(ready) }, func() { v.quit(errQuit) })
	}()
	select {
	case <-ready:
	case <-ctx.Done():
		return nil
	case <-time.After(time.Minute):
		v.notify("", "the taskbar did not take the icon; start vaultlink again to get one")
		return errors.New("the taskbar is not ready")
	}
	defer systray.Quit()
	c := newCanvas(ctx, v)
	c.draw(v.first(ctx))
	v.follow(ctx, c.draw)
	return nil
}

// awaitTaskbar gives Explorer some time, since at login it may start after us.
func awaitTaskbar(ctx context.Context) {
	findWindow := windows.NewLazySystemDLL("user32.dll").NewProc("FindWindowW")
	class := windows.StringToUTF16Ptr("Shell_TrayWnd")
	for range 60 {
		if window, _, _ := findWindow.Call(uintptr(unsafe.Pointer(class)), 0); window != 0 || ctx.Err() != nil {
			return
		}
		time.Sleep(250 * time.Millisecond)
	}
}
