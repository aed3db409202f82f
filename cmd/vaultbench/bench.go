package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gorilla/websocket"

	"vaultlink/sidecar/ide"
)

const (
	patience   = 5 * time.Minute
	settleTime = 6 * time.Second
)

// A bench is a vault, a scratch home, and the sidecar that may be serving them.
type bench struct {
	*corpus
	ctx          context.Context
	binary, home string
	sidecar      *exec.Cmd
	socket       *rpc
	hangUp       func() error
	serial       int
	inHooks      time.Duration // the time that hook processes have taken
	trueTime     float64       // of `true`, beside the latest hooks
}

func (b *bench) setUp(mode string) error {
	if err := os.MkdirAll(b.home, 0o700); err != nil {
		return err
	}
	return errors.Join(b.cli("", "enable", b.root), b.cli("", "config", "--vault", b.root, "watch", mode))
}

func (b *bench) measure(r row) (figure float64, err error) {
	if r.alone {
		b.stopSidecar()
	} else if b.sidecar == nil {
		err = b.startSidecar()
	}
	if err == nil {
		figure, err = r.take(b)
	}
	if err != nil {
		return math.NaN(), err
	}
	return figure, nil
}

// command runs in the vault, with nothing of the user's environment but the PATH.
func (b *bench) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, program, args...)
	cmd.Dir, cmd.Env = b.root, []string{"HOME=" + b.home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd
}

func stop(cmd *exec.Cmd) {
	_ = cmd.Cancel()
	_ = cmd.Wait()
}

func (b *bench) cli(want string, args ...string) error {
	return output(b.command(b.binary, args...), want)
}

// output runs a command, whose output must hold want. Exit status 1 is no
// failure: check ends so when it has findings.
func output(cmd *exec.Cmd, want string) error {
	out, err := cmd.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok && failure.ExitCode() != 1 {
		return fmt.Errorf("%w: %.300s", err, failure.Stderr)
	} else if err != nil && !ok {
		return err
	}
	return expect(string(out), want)
}

// pipe starts a program that speaks JSON-RPC on its standard streams.
func pipe(cmd *exec.Cmd, frame framing) (*rpc, error) {
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	return frame(in, out), cmd.Start()
}

// startSidecar returns with the first right backlinks.
func (b *bench) startSidecar() error {
	cmd := b.command(b.binary, "serve", b.root)
	if err := cmd.Start(); err != nil {
		return err
	}
	b.sidecar = cmd
	err := b.connect()
	if err == nil {
		err = b.backlinks(0)
	}
	if err != nil {
		b.stopSidecar()
	}
	return err
}

func (b *bench) connect() error {
	var locks []ide.Lock
	for began := time.Now(); len(locks) == 0; time.Sleep(time.Millisecond) {
		if b.ctx.Err() != nil || time.Since(began) > settleTime {
			return errors.New("the sidecar wrote no lock file")
		}
		locks = ide.Locks(filepath.Join(b.home, ".claude", "ide"))
	}
	conn, err := ide.Dial(b.ctx, locks[0].Port, locks[0].AuthToken)
	if err != nil {
		return err
	}
	b.hangUp, b.socket = conn.Close, &rpc{
		send: func(data []byte) error { return conn.WriteMessage(websocket.TextMessage, data) },
		receive: func() ([]byte, error) {
			_, data, err := conn.ReadMessage()
			return data, err
		},
	}
	return b.socket.greet()
}

func (b *bench) stopSidecar() {
	if b.hangUp != nil {
		_ = b.hangUp()
	}
	if b.sidecar != nil {
		stop(b.sidecar)
	}
	b.sidecar, b.hangUp = nil, nil
}

// backlinks asks until the target has its planted links, the anchor's and extra more.
func (b *bench) backlinks(extra int) error {
	want := fmt.Sprintf(`"total":%d,`, targetLinks+1+extra)
	return untilRight(func() error { return b.socket.call("getBacklinks", object{"path": target}, want) })
}

func untilRight(ask func() error) error {
	for began := time.Now(); ; time.Sleep(time.Millisecond) {
		if err := ask(); !errors.Is(err, errWrongAnswer) || time.Since(began) > patience {
			return err
		}
	}
}

// fresh gives a text that no earlier edit wrote.
func (b *bench) fresh(text string) string {
	b.serial++
	return fmt.Sprintf("%s\n\nEdit %d.\n", text, b.serial)
}

// megabytes reads a field such as VmRSS of a process.
func megabytes(cmd *exec.Cmd, field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
	_, rest, found := strings.Cut(string(status), field+":")
	if !found {
		return 0, errors.Join(errors.New("the process has ended"), err)
	}
	kilobytes, err := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	return kilobytes / 1024, err
}

// cpuTime is what a process's threads have run for, in milliseconds.
func cpuTime(cmd *exec.Cmd) (total float64, err error) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", cmd.Process.Pid))
	if len(threads) == 0 {
		return 0, errors.New("this kernel keeps no schedstat")
	}
	for _, thread := range threads {
		var nanoseconds float64
		data, _ := os.ReadFile(thread)
		if _, err := fmt.Sscan(string(data), &nanoseconds); err != nil {
			return 0, err
		}
		total += nanoseconds / 1e6
	}
	return total, nil
}
