package tray

import (
	"fmt"
	"testing"

	"vaultlink/sidecar/agents"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/sidecartest"
)

func TestLaunchLineHasThePortThatTheSidecarHasOrWillHave(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, nil)
	launch := agents.Launch{Root: root, Shell: "sh", Here: true}
	line, err := LaunchLine(t.Context(), launch)
	port, _ := control.Port(root)
	if want := fmt.Sprintf("CLAUDE_CODE_SSE_PORT=%d claude", port); line != want || port == 0 {
		t.Errorf("got %q, %v; want %q", line, err, want)
	}

	claim, err := control.ClaimVault(root)
	if err != nil {
		t.Fatal(err)
	}
	defer claim.Release()
	if err := claim.Publish(control.Status{Path: root, Port: 7}, ""); err != nil {
		t.Fatal(err)
	}
	if line, err := LaunchLine(t.Context(), launch); line != "CLAUDE_CODE_SSE_PORT=7 claude" {
		t.Errorf("got %q, %v", line, err)
	}
}
