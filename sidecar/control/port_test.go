package control_test

import (
	"net"
	"testing"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/sidecartest"
)

func TestAVaultKeepsItsPortUntilItIsTaken(t *testing.T) {
	sidecartest.Home(t)
	first, _ := control.Port("/a")
	again, _ := control.Port("/a")
	other, _ := control.Port("/b")
	if first == 0 || again != first || other == first {
		t.Fatalf("the ports are %d, %d and %d", first, again, other)
	}
	moved, err := control.ReplacePort("/a", first)
	if err != nil || moved == first || moved == other {
		t.Fatalf("moved from %d to %d: %v", first, moved, err)
	}
	listener, err := net.Listen("tcp4", control.Address(moved))
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
}
