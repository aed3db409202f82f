//go:build e2e

package e2e

import (
	"crypto/rand"
	"path/filepath"
	"strings"
	"time"
)

// A terminal is one program in a tmux server of its own.
type terminal struct {
	w      *world
	socket string
}

// terminal starts a program, and shows its screen if the test fails.
func (w *world) terminal(argv ...string) *terminal {
	w.t.Helper()
	term := &terminal{w, filepath.Join(w.tmp, rand.Text())}
	// With two or more arguments tmux uses no shell.
	term.tmux(append([]string{"new-session", "-d", "-x", "200", "-y", "80", "-c", w.dir, "env", "-u", "TMUX"}, argv...)...)
	w.t.Cleanup(func() {
		if w.t.Failed() {
			w.t.Logf("the terminal showed:\n%s", term.screen())
		}
		term.close()
	})
	return term
}

// tmux gives a command's output, which is its error once the program has ended.
func (term *terminal) tmux(args ...string) string {
	args = append([]string{"-u", "-S", term.socket, "-f", "/dev/null"}, args...)
	output, _ := term.w.command(need(term.w.t, "tmux"), args...).CombinedOutput()
	return string(output)
}

// close hangs up on the program.
func (term *terminal) close() { term.tmux("kill-server") }

func (term *terminal) screen() string {
	return strings.TrimSpace(term.tmux("capture-pane", "-p", "-J"))
}

func (term *terminal) shows(text string) bool { return strings.Contains(term.screen(), text) }

// expect waits for text to be on the screen.
func (term *terminal) expect(text string) {
	term.w.t.Helper()
	await(term.w.t, "the terminal to show "+text, func() bool { return term.shows(text) })
}

// press presses keys by their tmux names, such as Enter, Escape and C-u.
func (term *terminal) press(keys ...string) { term.tmux(append([]string{"send-keys"}, keys...)...) }

// pressUntil presses a key again and again, because an agent CLI ignores one
// that comes just as a dialog opens.
func (term *terminal) pressUntil(key, what string, holds func() bool) {
	term.w.t.Helper()
	await(term.w.t, what, func() bool {
		time.Sleep(300 * time.Millisecond) // or the key counts as part of a paste
		term.press(key)
		return within(3*time.Second, holds)
	})
}

// answer waits for a dialog and ends it with a key.
func (term *terminal) answer(dialog, key string) {
	term.w.t.Helper()
	term.expect(dialog)
	term.pressUntil(key, "the dialog to close", func() bool { return !term.shows(dialog) })
}

// typeText types one line, without Enter.
func (term *terminal) typeText(text string) {
	term.w.t.Helper()
	before := strings.Count(term.screen(), text)
	term.tmux("send-keys", "-l", "--", text)
	await(term.w.t, "the terminal to echo "+text, func() bool { return strings.Count(term.screen(), text) > before })
}
