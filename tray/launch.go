package tray

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"vaultlink/installer/receipt"
	"vaultlink/sidecar/agents"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
)

// LaunchLine gives a vault's launch line, with the port that it has or will have.
func LaunchLine(ctx context.Context, l agents.Launch) (string, error) {
	agent, err := agents.Named(l.Agent)
	if err != nil {
		return "", err
	}
	if err := makeLockFolder(ctx, agent, l.Root); err != nil {
		return "", err
	}
	if client, stopped := control.Find(l.Root); stopped == nil {
		l.Port = client.Status.Port
	} else if l.Port, err = control.Port(l.Root); err != nil {
		return "", err
	}
	return agents.LaunchLine(l)
}

// makeLockFolder gets a lock to an agent that has not been used here before.
func makeLockFolder(ctx context.Context, agent agents.Agent, root string) error {
	s, err := settings.Load()
	if err != nil || slices.Contains(agents.LockFolders(s), agent.LockFolder(s)) {
		return err
	}
	if err := receipt.Expect(agent.LockFolder(s)); err != nil {
		return err
	}
	if err := os.MkdirAll(agent.LockFolder(s), 0o700); err != nil {
		return fmt.Errorf("cannot make the folder in which %s looks for IDEs: %w", agent.Label, err)
	}
	_ = call(ctx, root, "reload") // a sidecar that starts later finds the folder by itself
	return nil
}

// call runs an op that takes and gives nothing.
func call(ctx context.Context, root, op string) error {
	client, err := control.Find(root)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	return client.Call(ctx, op, struct{}{}, nil)
}
