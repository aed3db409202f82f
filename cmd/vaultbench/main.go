// Command vaultbench times vaultlink's features from outside, beside the cost of
// the work itself, and prints Markdown tables. It runs on Linux, and touches only
// a temporary folder. See docs/performance.md.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

type options struct {
	sizes, modes, source, binary string
	only                         *regexp.Regexp
	marksman                     bool
}

func main() {
	var o options
	flag.StringVar(&o.sizes, "notes", "100,5000,50000", "vault sizes, in notes")
	flag.StringVar(&o.modes, "watch", "events,sweep", "watch modes; ratios are those of the first")
	flag.StringVar(&o.source, "vault", "", "copy this vault's notes to each size, instead of generating notes")
	flag.StringVar(&o.binary, "binary", "", "time this vaultlink, instead of building one")
	flag.BoolVar(&o.marksman, "marksman", true, "time marksman too, if it is on the PATH")
	flag.Func("only", "run only the rows that match this `expression`", func(text string) (err error) {
		o.only, err = regexp.Compile(text)
		return err
	})
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "vaultbench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if _, err := exec.LookPath("rg"); err != nil || runtime.GOOS != "linux" {
		return errors.New("it needs Linux, and ripgrep (rg) on the PATH")
	}
	scratch, err := os.MkdirTemp("", "vaultbench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if o.binary == "" {
		o.binary = filepath.Join(scratch, "vaultlink")
		build := exec.CommandContext(ctx, "go", "build", "-o", o.binary, "vaultlink/cmd/vaultlink")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		if err := build.Run(); err != nil {
			return fmt.Errorf("cannot build vaultlink; run this from its source folder, or give -binary: %w", err)
		}
	}
	if o.binary, err = filepath.Abs(o.binary); err != nil {
		return err
	}
	var failures error
	for size := range strings.SplitSeq(o.sizes, ",") {
		notes, err := strconv.Atoi(size)
		if err != nil || notes < minNotes {
			return fmt.Errorf("%q is no size; give numbers of at least %d", size, minNotes)
		}
		failures = errors.Join(failures, runSize(ctx, o, filepath.Join(scratch, size), notes))
	}
	return failures
}

func runSize(ctx context.Context, o options, folder string, notes int) (failures error) {
	defer os.RemoveAll(folder)
	c, err := makeCorpus(ctx, filepath.Join(folder, "vault"), o.source, notes)
	if err != nil {
		return err
	}
	rows := chosen(o.only)
	modes := strings.Split(o.modes, ",")
	base, err := (&bench{ctx: ctx, corpus: c, home: filepath.Join(folder, "peers")}).baselines(o.marksman)
	if err != nil {
		return err
	}
	figures, beside := make([][]float64, len(rows)), make([]float64, len(rows))
	for m, mode := range modes {
		b := &bench{ctx: ctx, corpus: c, binary: o.binary, home: filepath.Join(folder, mode)}
		if err := b.setUp(mode); err != nil {
			return err
		}
		for i, r := range rows {
			figure, err := b.measure(r)
			if m == 0 && err == nil {
				base[runTrue] = b.trueTime
				beside[i] = base[r.baseline]
			}
			if err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s (%s): %w", r.name, mode, err))
			}
			figures[i] = append(figures[i], figure)
		}
		b.stopSidecar()
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	fmt.Printf("### %d notes, %.1f MB, %s, %d cores\n\n", notes, float64(c.bytes)/1e6,
		filepath.Base(cmp.Or(o.source, "generated")), runtime.NumCPU())
	printTable(os.Stdout, modes, rows, figures, beside)
	return failures
}
