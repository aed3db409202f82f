package host

import (
	"os/exec"
	"strings"
	"sync"
	"syscall"

	"github.com/atotto/clipboard"
	"github.com/gen2brain/beeep"
	"golang.org/x/sys/windows"
)

func writeClipboard(text string) error { return clipboard.WriteAll(text) }

const pickerScript = `[Console]::OutputEncoding = New-Object Text.UTF8Encoding $false; ` +
	`Add-Type -AssemblyName System.Windows.Forms; ` +
	`$dialog = New-Object Windows.Forms.FolderBrowserDialog -Property @{Description = 'Add a folder'}; ` +
	`$front = New-Object Windows.Forms.Form -Property @{TopMost = $true}; ` +
	`if ($dialog.ShowDialog($front) -eq 'OK') { $dialog.SelectedPath }`

func pickers() [][]string {
	return [][]string{{"powershell", "-NoProfile", "-STA", "-Command", pickerScript}}
}

// HideWindow keeps a child process from opening a console.
func HideWindow(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

var nameApp = sync.OnceFunc(func() { beeep.AppName = "vaultlink" })

// Notify shows a desktop notification.
func Notify(title, body string) error {
	nameApp()
	// The library puts the text, unescaped, in a CDATA section, and may put that
	// in an expanding PowerShell string. Neither acts on these look-alikes.
	inert := strings.NewReplacer("$", "＄", "`", "'", "]]>", "]]＞", "\n", " ", "\r", " ")
	return beeep.Notify(inert.Replace(title), inert.Replace(body), "")
}
