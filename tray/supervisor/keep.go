package supervisor

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"vaultlink/sidecar/control"
)

// loopAfter is how many failures in a row make a fault. Fewer are mended
// before the user could act on them.
const loopAfter = 3

// keep serves one vault until ctx ends.
func (s *Supervisor) keep(ctx context.Context, root string, k *keeper) {
	for failures := 0; ctx.Err() == nil; {
		if control.Served(root) {
			s.setFault(ctx, root, "")
			k.yielding.Store(true)
			AwaitVault(ctx, root)
			k.yielding.Store(false)
			failures = 0
			continue
		}
		cmd, err := s.Command(root)
		if err != nil {
			s.setFault(ctx, root, err.Error())
			sleep(ctx, s.Timing.Recheck)
			continue
		}
		if failures < loopAfter {
			s.setFault(ctx, root, "")
		}
		recovered := time.AfterFunc(s.Timing.Stable, func() { s.setFault(ctx, root, "") })
		cause := s.run(ctx, root, cmd)
		if !recovered.Stop() {
			failures = 0
		}
		if failures++; failures >= loopAfter {
			s.setFault(ctx, root, "the sidecar keeps stopping: "+cause)
		}
		sleep(ctx, s.Timing.Backoff(failures))
	}
}

// run runs a sidecar to its end, and gives the cause of that. The sidecar's
// stdin is a pipe from this process, so it ends however this process does.
func (s *Supervisor) run(ctx context.Context, root string, cmd *exec.Cmd) (cause string) {
	var stderr head
	cmd.Stderr, cmd.WaitDelay = &stderr, s.Timing.Grace
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		s.Log.Error("cannot start a sidecar", "vault", root, "error", err)
		return fmt.Sprintf("it cannot be started (%v); quit vaultlink and start it again", err)
	}
	stop := context.AfterFunc(ctx, func() {
		stdin.Close()
		time.AfterFunc(s.Timing.Grace, func() { _ = cmd.Process.Kill() }) // harmless once it has been waited for
	})
	defer stop()
	_ = cmd.Wait() // ProcessState has the outcome
	cause, stack := explain(string(stderr), cmd.ProcessState.String())
	if ctx.Err() == nil {
		s.Log.Warn("a sidecar stopped", "vault", root, "cause", cause, "stack", stack)
	}
	return cause
}

// explain picks from a sidecar's stderr its own last sentence, or the stack of
// a panic. It leaves out the panic's value, which could quote a note.
func explain(stderr, exit string) (cause, stack string) {
	if _, trace, panicked := strings.Cut(stderr, "\ngoroutine "); panicked {
		return "it crashed; choose Open logs, and report what tray.log says", "goroutine " + trace
	}
	cause = exit + "; choose Open logs to see how far it got"
	for line := range strings.Lines(stderr) {
		if sentence, ok := strings.CutPrefix(line, "vaultlink: "); ok {
			cause = strings.TrimSpace(sentence)
		}
	}
	return cause, ""
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	const limit = 32 << 10
	*h = append(*h, p[:min(len(p), limit-len(*h))]...)
	return len(p), nil
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
