//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// A process is a running program. It ends with its test.
type process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr transcript
	ended          chan struct{}
}

type result struct {
	stdout, stderr string
	code           int
}

func spawn(t testing.TB, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{t: t, cmd: cmd, ended: make(chan struct{})}
	// The delay stops a grandchild that holds the pipes from holding up Wait.
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &p.stdout, &p.stderr, 2*time.Second
	must(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		close(p.ended)
	}()
	t.Cleanup(func() {
		if t.Failed() && p.running() {
			t.Logf("%q printed:\n%s%s", cmd.Args, &p.stdout, &p.stderr)
		}
		p.signal(syscall.SIGTERM)
		if !within(10*time.Second, func() bool { return !p.running() }) {
			p.signal(os.Kill)
		}
		<-p.ended
	})
	return p
}

func (p *process) pid() int { return p.cmd.Process.Pid }

func (p *process) signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) } // it may have ended

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

func (p *process) wait() result {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Fatalf("%q did not end", p.cmd.Args)
	}
	return result{p.stdout.String(), p.stderr.String(), p.cmd.ProcessState.ExitCode()}
}

// succeed waits for an exit code of 0, and gives the output.
func (p *process) succeed() string {
	p.t.Helper()
	r := p.wait()
	if r.code != 0 {
		p.t.Fatalf("%q exited %d:\n%s%s", p.cmd.Args, r.code, r.stdout, r.stderr)
	}
	return r.stdout
}

// A transcript can be read while it is written.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *transcript) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(data)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}
