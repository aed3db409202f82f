//go:build e2e

package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

func awaitSaying(p *process, text string) {
	p.t.Helper()
	await(p.t, "the program to say "+text, func() bool { return strings.Contains(p.stderr.String(), text) })
}

func TestASecondTrayHandsOver(t *testing.T) {
	d, first, root := startWork(t)
	pid := statusOf(d.world, root).PID
	for _, w := range []*world{d.world, withoutBus(d.world)} {
		if r := w.try(); r.code != 0 || !strings.Contains(r.stderr, "already running") {
			t.Errorf("the second tray gave %+v", r)
		}
	}
	d.notified("already running")
	if _, icons := d.registered(); icons != 1 || !first.running() || statusOf(d.world, root).PID != pid {
		t.Error("the second tray disturbed the first")
	}
}

func TestTrayAndServiceTakeTurns(t *testing.T) {
	d := newDesktop(newWorld(t))
	root := namedVault(d.world, "Work")
	service := d.start("tray", "--headless")
	awaitReport(d.world)
	listVaults(d.world, root)
	tray := d.start()
	d.click("○ Work: off > [ ] Enabled")
	d.shows("● Work: ready")
	pid := statusOf(d.world, root).PID
	wantParent(t, pid, service)

	service.signal(os.Kill)
	pid = awaitSidecar(d.world, root, pid).PID
	wantParent(t, pid, tray)

	service = d.start("tray", "--headless")
	awaitSaying(service, "takes over")
	d.click("Quit")
	tray.succeed()
	wantParent(t, awaitSidecar(d.world, root, pid).PID, service)
}

func TestTrayShowsAForegroundSidecar(t *testing.T) {
	d := newDesktop(newWorld(t))
	enabled, other := namedVault(d.world, "Work"), namedVault(d.world, "Other")
	listVaults(d.world, other)
	d.run("enable", enabled)
	first, second := d.serve(enabled), d.serve(other)
	tray := d.start()
	d.shows("● Work: ready > [x] Enabled")
	d.shows("● Other: ready > [ ] Enabled")
	second.signal(os.Kill)
	d.shows("○ Other: off")
	if pid := statusOf(d.world, enabled).PID; pid != first.pid() {
		t.Errorf("process %d took the vault over", pid)
	}
	first.signal(os.Kill)
	wantParent(t, awaitSidecar(d.world, enabled, first.pid()).PID, tray)
}

func TestTrayServesWithNoBus(t *testing.T) {
	w := withoutBus(newWorld(t))
	root := namedVault(w, "Work")
	w.run("enable", root)
	tray := w.start()
	awaitSaying(tray, "no desktop")
	awaitSidecar(w, root, 0)
	tray.signal(syscall.SIGTERM)
	tray.succeed()
}

func TestTrayWaitsForAHostAndFollowsItsRestart(t *testing.T) {
	d := newDesktop(newWorld(t))
	d.stopPanel()
	d.run("enable", namedVault(d.world, "Work"))
	d.start()
	d.notified("no tray host")
	for want := 1; want <= 2; want++ {
		d.own(watcherName)
		await(t, "the icon to register", func() bool { _, times := d.registered(); return times == want })
		d.shows("● Work: ready")
		d.stopPanel()
	}
}

func TestTrayOutlivesItsBusAndLetsTheNextShowAnIcon(t *testing.T) {
	d, first, root := startWork(t)
	pid := statusOf(d.world, root).PID
	d.daemon.signal(os.Kill)
	awaitSaying(first, "the session bus has gone")
	next := newDesktop(d.world)
	next.start()
	next.shows("● Work: ready")
	wantParent(t, pid, first)
}

func TestUninstallEndsTheTray(t *testing.T) {
	d, tray, _ := startWork(t)
	d.run("uninstall")
	tray.succeed()
}
