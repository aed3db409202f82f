package tray

import (
	"testing"
	"time"

	"vaultlink/sidecar/control"
	"vaultlink/tray/overview"
)

func TestAFaultIsAnnouncedOnce(t *testing.T) {
	told, now := alarms{}, time.Now()
	for i, step := range []struct {
		after time.Duration
		fault string
		news  int
	}{
		{0, "crashed", 1},
		{time.Hour, "crashed", 0}, // it lasts
		{time.Hour, "", 0},
		{time.Second, "crashed", 0}, // it loops
		{time.Second, "", 0},
		{time.Second, "missing", 1},
		{time.Second, "unreachable", 0}, // in other words
		{time.Second, "", 0},
		{time.Hour, "crashed", 1}, // it is back after a long time
	} {
		now = now.Add(step.after)
		all := overview.Overview{Vaults: []overview.Vault{{Status: control.Status{Name: "Work", Fault: step.fault}}}}
		if news := told.fresh(all, now); len(news) != step.news {
			t.Errorf("step %d gave %v", i, news)
		}
	}
}
