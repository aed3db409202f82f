package diagnostics_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"vaultlink/graph"
	"vaultlink/graph/diagnose"
	"vaultlink/sidecar/diagnostics"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/tools"
	"vaultlink/sidecar/vault"
)

// slowVault has no index until it is said to be ready.
type slowVault struct {
	*vault.Vault
	t     *testing.T
	ready bool
}

func (v *slowVault) Peek() *graph.View { return nil }

func (v *slowVault) Disk(ctx context.Context, freshness vault.Freshness) (*graph.View, error) {
	if !v.ready {
		v.t.Fatal("the call would wait for the index")
	}
	return v.Vault.Disk(ctx, freshness)
}

type peer struct{ context.Context }

func (peer) PID() int { return 0 }

func TestTheBaselineIsTakenWhileTheVaultIsBeingIndexed(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, map[string]string{"A.md": "[[Old]]"})
	slow := &slowVault{Vault: vault.Open(vault.Config{Root: root}), t: t}
	defer slow.Close()
	tool := diagnostics.New(diagnostics.Config{
		Vault: slow, Sharing: slow.Paused, Hooked: func(int) bool { return true },
		Groups: func() diagnose.Groups { return diagnose.Groups{Links: true} },
	}).Tool()
	call := func(arguments string) string {
		result, err := tool.Run(t.Context(), tools.Call{Args: []byte(arguments), Peer: peer{t.Context()}})
		return fmt.Sprint(result.Value, err)
	}
	if got := call(`{"uri": "A.md"}`); got != "[] <nil>" {
		t.Errorf("the baseline is %s", got)
	}
	sidecartest.Write(t, root, "A.md", "[[Old]] [[Fresh]]")
	slow.ready = true
	if got := call(`{}`); !strings.Contains(got, "Fresh") || strings.Contains(got, "Old") {
		t.Errorf("the edit brought %s", got)
	}
}
