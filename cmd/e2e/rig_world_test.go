//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
)

// patience is long because an agent CLI starts slowly on a loaded machine.
const patience = 3 * time.Minute

// A world is one user's scratch home and environment. Nothing of the real
// environment is in it, and it leaves this process's own alone.
type world struct {
	t    testing.TB
	home string
	tmp  string
	dir  string // where commands start
	env  []string
}

func newWorld(t testing.TB) *world {
	t.Helper()
	// Not t.TempDir, whose long names do not fit in a Unix socket's address.
	base, err := os.MkdirTemp("", "e2e")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(base) }) // a dying agent may still be writing there
	base, err = filepath.EvalSymlinks(base)
	must(t, err)
	home, tmp, bin := filepath.Join(base, "home"), filepath.Join(base, "tmp"), filepath.Join(base, "bin")
	for _, folder := range []string{home, tmp, bin} {
		must(t, os.Mkdir(folder, 0o700))
	}
	for command, path := range pinnedAgents() {
		must(t, os.Symlink(path, filepath.Join(bin, command)))
	}
	return &world{t: t, home: home, tmp: tmp, dir: home, env: []string{
		"HOME=" + home, "PATH=" + bin + ":/usr/bin:/bin:/usr/sbin:/sbin", "TMPDIR=" + tmp, "XDG_RUNTIME_DIR=" + tmp,
		"LANG=C.UTF-8", "SHELL=/bin/bash", "TERM=xterm-256color",
	}}
}

// with gives the same world with more NAME=value variables.
func (w *world) with(env ...string) *world {
	changed := *w
	changed.env = slices.Concat(w.env, env)
	return &changed
}

// in gives the same world with another current folder.
func (w *world) in(dir string) *world {
	changed := *w
	changed.dir = dir
	return &changed
}

// command prepares any program to run in the world.
func (w *world) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = w.dir, slices.Concat(w.env, []string{"PWD=" + w.dir})
	return cmd
}

// start starts vaultlink.
func (w *world) start(args ...string) *process {
	w.t.Helper()
	return spawn(w.t, w.command(binary, args...))
}

// try runs vaultlink to its end.
func (w *world) try(args ...string) result {
	w.t.Helper()
	return w.start(args...).wait()
}

// run runs vaultlink, which must succeed, and gives its output.
func (w *world) run(args ...string) string {
	w.t.Helper()
	return w.start(args...).succeed()
}

// serve starts a vault's sidecar and waits for its index.
func (w *world) serve(root string) *process {
	w.t.Helper()
	sidecar := w.start("serve", root)
	await(w.t, "the sidecar to be ready", func() bool {
		status := w.sidecar(root).Status
		return status.PID == sidecar.pid() && status.State != control.StateIndexing
	})
	return sidecar
}

// sidecar gives what a vault's sidecar has last published; zero if nothing.
func (w *world) sidecar(root string) *control.Client {
	var run struct {
		control.Status
		Token string
	}
	data, _ := os.ReadFile(filepath.Join(w.home, ".vaultlink", "run", settings.VaultID(root)+".json"))
	_ = json.Unmarshal(data, &run)
	return &control.Client{Status: run.Status, Token: run.Token}
}

// await waits until the condition holds, and fails the test if it never does.
// It polls slowly enough for a condition that starts a process.
func await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	if !within(patience, holds) {
		t.Fatalf("gave up waiting for %s", what)
	}
}

func within(limit time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(limit); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

// wantAll reports each part that the text lacks.
func wantAll(t testing.TB, text string, parts ...string) {
	t.Helper()
	if missing := slices.DeleteFunc(slices.Clone(parts), func(p string) bool { return strings.Contains(text, p) }); len(missing) > 0 {
		t.Errorf("missing %q in:\n%s", missing, text)
	}
}

// wantNone reports each part that the text holds.
func wantNone(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if i := strings.Index(text, part); i >= 0 {
			t.Errorf("found %q in:\n%s", part, text[max(0, i-300):min(len(text), i+300)])
		}
	}
}
