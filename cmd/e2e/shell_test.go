//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
)

// Each line is typed into a shell, where bash and zsh also expand history.
func TestLaunchLinesInRealShells(t *testing.T) {
	names := []string{oddName, "a`x`;x|x!x", `{a,b} [c]* ~ #$HOME`, `\'; x; \`, "‘q’; x; ‚‛ “r” 笔记", "plain"}
	for _, shell := range []struct{ syntax, command string }{
		{"sh", "dash"}, {"sh", "bash --norc -i"}, {"sh", "zsh -f -i +Z"}, {"fish", "fish -N"}, {"powershell", "pwsh -NoProfile -Command -"},
	} {
		t.Run(shell.command, func(t *testing.T) {
			w := newWorld(t).with("POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
			for _, agent := range []string{"claude", "opencode", "x"} {
				fakeProgram(w, agent, `printf '%s\n' "`+agent+` $(pwd -P) $CLAUDE_CODE_SSE_PORT" >> "$HOME/ran"`)
			}
			var typed, want string
			for _, name := range names {
				if shell.syntax == "powershell" {
					name = strings.ReplaceAll(name, `\`, "") // a separator to it, on any system
				}
				root := namedVault(w, name)
				w.run("config", "--vault", root, "port", "21000")
				typed += w.run("launch-line", root, "--shell", shell.syntax) + w.run("launch-line", root, "--shell", shell.syntax, "--agent", "opencode")
				want += fmt.Sprintf("claude %s 21000\nopencode %[1]s \n", root)
			}
			gone := namedVault(w, "gone")
			typed += w.run("launch-line", gone, "--shell", shell.syntax) // must start nothing
			must(t, os.RemoveAll(gone))

			argv := strings.Fields(shell.command)
			cmd := w.command(need(t, argv[0]), argv[1:]...)
			cmd.Stdin, cmd.SysProcAttr = strings.NewReader(typed), &syscall.SysProcAttr{Setsid: true}
			r := spawn(t, cmd).wait()
			if got := readFile(t, w.home, "ran"); got != want {
				t.Errorf("ran:\n%swant:\n%sthe shell printed:\n%s%s", got, want, r.stdout, r.stderr)
			}
		})
	}
}
