//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"vaultlink/sidecar/sidecartest"
)

func locksOf(w *world) []string {
	locks, err := filepath.Glob(filepath.Join(w.home, ".*/ide/*"))
	must(w.t, err)
	return locks
}

func wantParent(t *testing.T, pid int, parent *process) {
	t.Helper()
	wantAll(t, readFile(t, fmt.Sprintf("/proc/%d/status", pid)), fmt.Sprintf("\nPPid:\t%d\n", parent.pid()))
}

// awaitReport waits until some process supervises.
func awaitReport(w *world) {
	w.t.Helper()
	await(w.t, "a supervisor", func() bool {
		_, err := os.Stat(filepath.Join(w.home, ".vaultlink/run/tray.report"))
		return err == nil
	})
}

func TestKilledSidecarReturnsAndTheAgentReconnects(t *testing.T) {
	d, _, root := startWork(t)
	c := d.claudeIn(root)
	before, killed := d.sidecar(root).Status, time.Now()
	must(t, syscall.Kill(before.PID, syscall.SIGKILL))
	if after := awaitSidecar(d.world, root, before.PID); after.Port != before.Port {
		t.Fatalf("the port moved from %d to %d", before.Port, after.Port)
	}
	t.Log("the sidecar was back after", time.Since(killed))
	d.shows("● Work: 1 agent")
	sidecartest.Write(t, root, "B.md", "Words after the crash.\n")
	d.run("select", filepath.Join(root, "B.md"), "--lines", "1-1")
	c.expect("selected")
	wantAll(t, c.prompt("what is this")[0].news(), "Words after the crash")
}

func TestKilledTrayLeavesNothing(t *testing.T) {
	d, tray, root := startWork(t)
	pid, killed := statusOf(d.world, root).PID, time.Now()
	if len(locksOf(d.world)) == 0 {
		t.Fatal("there is no lock to begin with")
	}
	tray.signal(os.Kill)
	await(t, "the sidecar and its lock to go", func() bool { return syscall.Kill(pid, 0) != nil && len(locksOf(d.world)) == 0 })
	t.Log("all was gone after", time.Since(killed))
}

func TestKilledTrayAndSidecarAreSweptAtTheNextStart(t *testing.T) {
	d, tray, root := startWork(t)
	pid := statusOf(d.world, root).PID
	tray.signal(syscall.SIGSTOP) // so that neither sees the other die
	must(t, syscall.Kill(pid, syscall.SIGKILL))
	tray.signal(os.Kill)
	tray.wait()

	stale, lock := locksOf(d.world)[0], object{}
	must(t, json.Unmarshal([]byte(readFile(t, stale)), &lock))
	lock["pid"] = os.Getpid() // reused
	data, err := json.Marshal(lock)
	must(t, err)
	must(t, os.WriteFile(stale, data, 0o600))
	foreign := filepath.Join(filepath.Dir(stale), "19999.lock")
	must(t, os.WriteFile(foreign, fmt.Appendf(nil, `{"pid":%d,"workspaceFolders":[%q],"ideName":"Other"}`, pid, root), 0o600))

	d.run("disable", root) // or a new sidecar would replace the lock
	d.start()
	await(t, "only the other program's lock to be left", func() bool { return slices.Equal(locksOf(d.world), []string{foreign}) })
}

// The binary is replaced as a package manager does it: first by a broken one.
func TestKilledSidecarComesBackAsTheNewBinary(t *testing.T) {
	d := newDesktop(newWorld(t))
	looping, other, installed := namedVault(d.world, "Work"), namedVault(d.world, "Other"), filepath.Join(d.home, "vaultlink")
	install := func(content string) {
		must(t, os.WriteFile(installed+".new", []byte(content), 0o700))
		must(t, os.Rename(installed+".new", installed))
	}
	install(readFile(t, binary))
	d.run("enable", looping)
	d.run("enable", other)
	spawn(t, d.command(installed))
	before, bystander := awaitSidecar(d.world, looping, 0), awaitSidecar(d.world, other, 0)

	install("#!/bin/sh\necho 'vaultlink: a cause; a remedy' >&2; exit 2\n")
	must(t, syscall.Kill(before.PID, syscall.SIGKILL))
	d.shows("▲ Work: fault > the sidecar keeps stopping: a cause; a remedy")
	wantAll(t, d.run("status"), "Work: the sidecar keeps stopping: a cause; a remedy")

	install(readFile(t, binary))
	if after := awaitSidecar(d.world, looping, before.PID); after.Port != before.Port || statusOf(d.world, other).PID != bystander.PID {
		t.Error("the port moved, or the other vault was disturbed")
	}
	if notices := d.notified("keeps stopping"); len(notices) != 1 {
		t.Errorf("the notifications were:\n%s", strings.Join(notices, "\n"))
	}
}

func TestTrayOutlivesItsTerminalUnderNohup(t *testing.T) {
	d := newDesktop(newWorld(t))
	tray := spawn(t, d.command("nohup", binary))
	d.shows("Quit")
	tray.signal(syscall.SIGHUP)
	root := namedVault(d.world, "Work")
	d.run("enable", root)
	wantParent(t, awaitSidecar(d.world, root, 0).PID, tray)
}
