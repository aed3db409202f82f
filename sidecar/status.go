package sidecar

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"vaultlink/assets"
	"vaultlink/sidecar/control"
)

// publishPause spaces the writes of the run file while notes come and go.
const publishPause = 50 * time.Millisecond

// publishRetry is how soon a write that failed, as on a full disk, is tried again.
const publishRetry = 5 * time.Second

// status is called with v.mu held.
func (v *server) status() control.Status {
	loaded, health := v.loaded.Load(), v.vault.Health()
	ours := loaded.Vault(v.root)
	status := control.Status{
		Path: v.root, Name: filepath.Base(v.root), Enabled: ours.Enabled, State: control.StateReady,
		Port: v.port, PID: os.Getpid(), Agents: len(v.ide.Agents()), Editor: v.editor.Connected(),
		Notes: health.Notes, Fault: health.Fault, Notices: slices.Clone(health.Notices), Version: assets.Version,
	}
	if err := cmp.Or(loaded.damage, v.fault); err != nil {
		status.Fault = err.Error()
	}
	switch {
	case status.Fault != "":
		status.State = control.StateFault
	case ours.Paused:
		status.State = control.StatePaused
	case health.Indexing:
		status.State = control.StateIndexing
	}
	if v.moved != "" {
		status.Notices = append(status.Notices, v.moved)
	}
	if version := v.editor.Version(); version != "" && version != assets.Version {
		status.Notices = append(status.Notices, fmt.Sprintf(
			"Obsidian runs plugin %q, and this is vaultlink %s. Enable the vault again, then reload Obsidian.", version, assets.Version))
	}
	return status
}

// publishChanges keeps the run file and the editor told, until ctx ends.
func (v *server) publishChanges(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-v.changed:
		}
		// Sent even when unchanged, since the editor may be a new one.
		v.editor.Notify("status", v.publish())
		time.Sleep(publishPause)
	}
}

// publish gives the status, after bringing the run file up to date.
func (v *server) publish() control.Status {
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.publishLocked(); err != nil {
		v.log.Warn("the run file is out of date", "error", err)
		v.retry.Reset(publishRetry)
	}
	return v.status()
}

func (v *server) publishLocked() error {
	status := v.status()
	stopping := v.stopped || v.life.Err() != nil
	if stopping || reflect.DeepEqual(status, v.published) {
		return nil
	}
	if err := v.claim.Publish(status, v.token); err != nil {
		return fmt.Errorf("cannot write to %s; free some space there: %w", control.RunDir(), err)
	}
	if status.State != v.published.State || status.Agents != v.published.Agents {
		v.log.Info("status", "state", status.State, "notes", status.Notes, "agents", status.Agents)
	}
	v.published = status
	return nil
}
