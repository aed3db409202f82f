package autostart

import (
	"strings"
	"testing"

	"vaultlink/installer/program"
	"vaultlink/sidecar/sidecartest"
)

func runAs(t *testing.T, path string) {
	self := program.Self
	program.Self = func() (string, error) { return path, nil }
	t.Cleanup(func() { program.Self = self })
}

func set(t *testing.T, on bool) {
	t.Helper()
	if err := Set(on); err != nil || Enabled() != on || Stale() {
		t.Fatalf("Set(%v): %v, enabled %v, stale %v", on, err, Enabled(), Stale())
	}
}

func TestTheEntryIsSetFollowedAndRemoved(t *testing.T) {
	sidecartest.Home(t)
	runAs(t, "/My Apps/vaultlink2")
	set(t, false)
	set(t, true)
	set(t, true)
	runAs(t, "/My Apps/vaultlink")
	if !Stale() {
		t.Error("an entry for another binary is not stale")
	}
	set(t, true)
	set(t, false)
}

func TestTheBinaryOfGoRunIsRefused(t *testing.T) {
	sidecartest.Home(t)
	runAs(t, "/tmp/go-build1/b001/exe/vaultlink")
	if err := Set(true); err == nil || !strings.Contains(err.Error(), "go install") || Enabled() {
		t.Errorf("got %v", err)
	}
}
