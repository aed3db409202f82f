package supervisor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"vaultlink/assets"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/sidecartest"
)

// TestMain lets the test binary play a sidecar. A file in the vault scripts it.
func TestMain(m *testing.M) {
	root := os.Getenv("TEST_SIDECAR_OF")
	if root == "" {
		m.Run()
		return
	}
	script, _ := os.ReadFile(filepath.Join(root, "script"))
	switch string(script) {
	case "fail":
		fmt.Fprintln(os.Stderr, "noise\nvaultlink: the disk is full; free some space")
		os.Exit(2)
	case "panic":
		panic("words of a note")
	}
	claim, err := control.ClaimVault(root)
	if err != nil || claim.Publish(control.Status{Path: root, PID: os.Getpid()}, "") != nil {
		os.Exit(3)
	}
	if string(script) == "hang" {
		time.Sleep(time.Hour)
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
	claim.Release()
}

type rig struct {
	*Supervisor
	t        *testing.T
	starts   atomic.Int32
	failures atomic.Int32 // the most that Backoff was asked about
	reported sync.Map
	log      string
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, log: filepath.Join(sidecartest.Home(t), "log")}
	log, err := os.Create(r.log)
	if err != nil {
		t.Fatal(err)
	}
	r.Supervisor = New(Config{
		Command: r.command,
		Log:     slog.New(slog.NewTextHandler(log, nil)),
		OnFaults: func(faults map[string]string) {
			r.reported.Store("faults", faults)
		},
		Timing: Timing{Recheck: time.Millisecond, Stable: time.Hour, Grace: sidecartest.Patience,
			Backoff: func(failures int) time.Duration {
				r.failures.Store(max(r.failures.Load(), int32(failures)))
				return time.Millisecond
			}},
	})
	t.Cleanup(func() {
		r.Close()
		log.Close()
	})
	return r
}

func (r *rig) command(root string) (*exec.Cmd, error) {
	if _, err := os.Stat(root); err != nil {
		return nil, errors.New("missing")
	}
	r.starts.Add(1)
	self, err := os.Executable()
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), "TEST_SIDECAR_OF="+root, "GORACE=atexit_sleep_ms=0")
	return cmd, err
}

func (r *rig) vault(script string) string {
	return sidecartest.Vault(r.t, map[string]string{"script": script})
}

func (r *rig) fault(root string) string {
	value, _ := r.reported.Load("faults")
	faults, _ := value.(map[string]string)
	return faults[root]
}

// await waits for a sidecar other than the one with the old pid.
func (r *rig) await(root string, old int) (pid int) {
	r.t.Helper()
	sidecartest.Await(r.t, "a new sidecar", func() bool {
		if client, err := control.Find(root); err == nil {
			pid = client.Status.PID
		}
		return pid != 0 && pid != old
	})
	return pid
}

func TestServesJustTheWantedVaults(t *testing.T) {
	r := newRig(t)
	kept, dropped := r.vault(""), r.vault("")
	r.Want([]string{kept, dropped})
	pid := r.await(kept, 0)
	r.await(dropped, 0)
	r.Want([]string{kept})
	sidecartest.Await(t, "the dropped vault to stop", func() bool { return !control.Served(dropped) })
	if r.await(kept, 0) != pid {
		t.Error("the other vault was restarted")
	}
	r.Close()
	if control.Served(kept) {
		t.Error("a sidecar outlived Close")
	}
}

func TestOneKillIsMendedQuietly(t *testing.T) {
	r := newRig(t)
	root := r.vault("")
	r.Want([]string{root})
	pid := r.await(root, 0)
	process, err := os.FindProcess(pid)
	if err != nil || process.Kill() != nil {
		t.Fatal("cannot kill the sidecar", err)
	}
	r.await(root, pid)
	if faults, reported := r.reported.Load("faults"); reported {
		t.Errorf("reported %v", faults)
	}
}

func TestACrashLoopBacksOffAndShowsItsCause(t *testing.T) {
	r := newRig(t)
	failing, healthy := r.vault("fail"), r.vault("")
	r.Want([]string{failing, healthy})
	sidecartest.Await(t, "a longer back-off", func() bool { return r.failures.Load() > loopAfter })
	if got := r.fault(failing); got != "the sidecar keeps stopping: the disk is full; free some space" {
		t.Errorf("the fault is %q", got)
	}
	r.await(healthy, 0)
	r.Want([]string{healthy})
	if got := r.fault(failing) + r.fault(healthy); got != "" {
		t.Errorf("%q is left", got)
	}
}

func TestAPanicIsLoggedWithoutItsValue(t *testing.T) {
	r := newRig(t)
	root := r.vault("panic")
	r.Want([]string{root})
	sidecartest.Await(t, "the fault", func() bool { return strings.Contains(r.fault(root), "it crashed") })
	if log, _ := os.ReadFile(r.log); !strings.Contains(string(log), "TestMain") || strings.Contains(string(log), "words of a note") {
		t.Errorf("the log is %s", log)
	}
}

func TestAFaultEndsOnceTheSidecarStaysUp(t *testing.T) {
	r := newRig(t)
	r.Timing.Stable = 2 * time.Second
	root := r.vault("fail")
	r.Want([]string{root})
	sidecartest.Await(t, "the fault", func() bool { return r.fault(root) != "" })
	sidecartest.Write(t, root, "script", "")
	sidecartest.Await(t, "the recovery", func() bool { return r.fault(root) == "" && control.Served(root) })
}

func TestAMissingVaultIsServedWhenItReturns(t *testing.T) {
	r := newRig(t)
	root := filepath.Join(r.vault(""), "drive")
	r.Want([]string{root})
	sidecartest.Await(t, "the fault", func() bool { return r.fault(root) == "missing" })
	sidecartest.Write(t, root, "script", "")
	r.await(root, 0)
	if got := r.fault(root); got != "" {
		t.Errorf("%q is left", got)
	}
}

func TestRestartReplacesAHungSidecar(t *testing.T) {
	r := newRig(t)
	r.Timing.Grace = 200 * time.Millisecond
	root := r.vault("hang")
	r.Want([]string{root})
	pid := r.await(root, 0)
	if !r.Restart(root) {
		t.Fatal("Restart declined")
	}
	r.await(root, pid)
}

func TestAnotherProcessKeepsTheVaultThatItServes(t *testing.T) {
	r := newRig(t)
	root := r.vault("")
	claim, err := control.ClaimVault(root)
	if err != nil {
		t.Fatal(err)
	}
	r.Want([]string{root})
	sidecartest.Await(t, "the supervisor to yield", r.keepers[root].yielding.Load)
	if r.Restart(root) || r.starts.Load() != 0 {
		t.Error("the supervisor fought over the vault")
	}
	claim.Release()
	r.await(root, 0)
}

func TestThePostPassesToWhoeverWaits(t *testing.T) {
	sidecartest.Home(t)
	first, err := TakePost(t.Context())
	if err != nil || first.Publish(map[string]string{"/vault": "cause"}) != nil {
		t.Fatal("cannot take the post", err)
	}
	if report, running := control.ReadTrayReport(); !running || report.Version != assets.Version || report.Faults["/vault"] != "cause" {
		t.Errorf("published %+v, %v", report, running)
	}
	brief, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := TakePost(brief); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a second supervisor got %v", err)
	}
	time.AfterFunc(300*time.Millisecond, first.Leave)
	second, err := TakePost(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	second.Leave()
	if _, running := control.ReadTrayReport(); running {
		t.Error("the post is still held")
	}
}

func TestTheDefaultBackoffStartsSmallAndIsCapped(t *testing.T) {
	for failures, want := range map[int]time.Duration{1: 100 * time.Millisecond, 5: 1600 * time.Millisecond, 1000: 30 * time.Second} {
		if got := DefaultTiming().Backoff(failures); got != want {
			t.Errorf("after %d failures: %v, want %v", failures, got, want)
		}
	}
}
