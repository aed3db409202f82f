package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A step does one thing as a user or an agent would, and checks the answer.
type step func(*bench) error

// timed times work. The steps before each run are not timed.
func timed(work step, before ...step) taker {
	return func(b *bench) (float64, error) {
		var setUp []func() error
		for _, s := range before {
			setUp = append(setUp, func() error { return s(b) })
		}
		return median(func() error { return work(b) }, setUp...)
	}
}

func runs(want string, args ...string) step {
	return func(b *bench) error { return b.cli(want, args...) }
}

func overStdio(tool string, arguments object, want string) taker {
	return func(b *bench) (float64, error) {
		cmd := b.command(b.binary, "mcp", b.root)
		server, err := pipe(cmd, overLines)
		if err != nil {
			return 0, err
		}
		defer stop(cmd)
		if err := server.greet(); err != nil {
			return 0, err
		}
		return median(func() error { return server.call(tool, arguments, want) })
	}
}

func (b *bench) timeStart() (float64, error) {
	return median(b.startSidecar, func() error {
		b.stopSidecar()
		return nil
	})
}

func (b *bench) timeEdit() (float64, error) {
	unlink := func() error { return errors.Join(b.touch(), b.backlinks(0)) }
	figure, err := median(func() error { return errors.Join(b.write(edited, targetLink), b.backlinks(1)) }, unlink)
	return figure, errors.Join(err, unlink())
}

func (b *bench) touch() error { return b.write(edited, b.fresh("Text.")) }

func (b *bench) selectNote() error { return b.cli("", "select", b.ordinary, "--lines", "1-2") }

func (b *bench) diagnoseNote() error {
	return b.socket.callWith(object{
		"name": "getDiagnostics", "arguments": object{"uri": "file://" + b.abs(b.ordinary)},
		"_meta": object{"claudecode/toolUseId": "toolu_1"}, // the model's own call, not a baseline
	}, "")
}

// breakLink edits a note as Claude Code does: after a baseline call.
func (b *bench) breakLink() error {
	b.serial++
	err := b.socket.call("getDiagnostics", object{"uri": "file://" + b.abs(edited)}, "")
	return errors.Join(err, b.write(edited, fmt.Sprintf("[[Zq Missing %d]]\n", b.serial)))
}

func (b *bench) historyGrowth() (float64, error) {
	size := func() (total float64) {
		_ = fs.WalkDir(os.DirFS(filepath.Join(b.home, ".vaultlink", "history")), ".", func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				if info, err := entry.Info(); err == nil {
					total += float64(info.Size()) / 1000
				}
			}
			return err
		})
		return total
	}
	before := size()
	err := errors.Join(b.turn(), b.prompt(), b.cli(edited, "changes"))
	return size() - before, err
}

func (b *bench) settledMemory() (float64, error) {
	time.Sleep(settleTime)
	return megabytes(b.sidecar, "VmRSS")
}

func (b *bench) idleTime() (float64, error) {
	before, beforeErr := cpuTime(b.sidecar)
	time.Sleep(settleTime)
	after, err := cpuTime(b.sidecar)
	return after - before, errors.Join(beforeErr, err)
}

func (b *bench) trayMemory() (float64, error) {
	tray := b.command(b.binary, "tray", "--headless")
	if err := tray.Start(); err != nil {
		return 0, err
	}
	defer stop(tray)
	time.Sleep(settleTime)
	return megabytes(tray, "VmRSS")
}
