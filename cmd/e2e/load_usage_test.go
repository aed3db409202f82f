//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"vaultlink/sidecar"
	"vaultlink/sidecar/control"
)

// A usage is what some processes hold at one moment. Memory is in kB.
type usage struct{ resident, heap, goroutines, descriptors int }

func (u usage) String() string {
	return fmt.Sprintf("%.1f MB resident, %.1f MB heap, %d goroutines, %d descriptors",
		float64(u.resident)/1024, float64(u.heap)/1024, u.goroutines, u.descriptors)
}

func usageOfProcess(t testing.TB, pid int) (u usage) {
	t.Helper()
	_, rest, _ := strings.Cut(readFile(t, fmt.Sprintf("/proc/%d/status", pid)), "VmRSS:")
	_, err := fmt.Sscan(rest, &u.resident)
	must(t, err)
	open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	must(t, err)
	u.descriptors = len(open)
	return u
}

func usageOf(t testing.TB, sidecars ...*control.Client) (sum usage) {
	t.Helper()
	for _, client := range sidecars {
		outside, inside := usageOfProcess(t, client.Status.PID), sidecar.Usage{}
		must(t, client.Call(t.Context(), "usage", nil, &inside))
		sum = usage{sum.resident + outside.resident, sum.heap + inside.Heap>>10, sum.goroutines + inside.Goroutines, sum.descriptors + outside.descriptors}
	}
	return sum
}

// wantReleased waits until the sidecars hold no more than they did.
func wantReleased(t testing.TB, before usage, sidecars ...*control.Client) (now usage) {
	t.Helper()
	if !within(time.Minute, func() bool {
		now = usageOf(t, sidecars...)
		return now.goroutines <= before.goroutines && now.descriptors <= before.descriptors
	}) {
		t.Errorf("usage was %v, and stays at %v", before, now)
	}
	return now
}

// floorOf gives each figure's least. A leak raises that, and the calls under way do not.
func floorOf(samples []usage) usage {
	least := samples[0]
	for _, u := range samples {
		least = usage{min(least.resident, u.resident), min(least.heap, u.heap), min(least.goroutines, u.goroutines), min(least.descriptors, u.descriptors)}
	}
	return least
}

// wantFlat compares the last quarter of the samples with the second. The first is for warming up.
func wantFlat(t testing.TB, what string, samples []usage) {
	t.Helper()
	quarter := len(samples) / 4
	early, late := floorOf(samples[quarter:2*quarter]), floorOf(samples[3*quarter:])
	t.Logf("%s: early %v; late %v", what, early, late)
	grew := func(from, to, slack int) bool { return to > from+from/4+slack }
	if grew(early.resident, late.resident, 4096) || grew(early.heap, late.heap, 2048) ||
		grew(early.goroutines, late.goroutines, soakAgents) || grew(early.descriptors, late.descriptors, 2) {
		t.Errorf("the usage of %s grows", what)
	}
}

// A stopwatch gathers times for the log. No test is judged by them.
type stopwatch struct {
	mu    sync.Mutex
	times []time.Duration
}

func (s *stopwatch) since(start time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.times = append(s.times, time.Since(start).Round(10*time.Microsecond))
}

func (s *stopwatch) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	slices.Sort(s.times)
	n := len(s.times)
	return fmt.Sprintf("%d answers, median %v, 99th percentile %v, slowest %v", n, s.times[n/2], s.times[n*99/100], s.times[n-1])
}
