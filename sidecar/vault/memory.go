package vault

import (
	"context"
	"runtime"
	"runtime/debug"
	"time"
)

const (
	buildGCPercent = 200
	// The settled heap is mostly note text, which the collector need not scan, so
	// collecting often is cheap. Garbage may reach a tenth of it, or this much.
	minHeadroom = 3 << 20
	// firstAnswers is left to the questions that waited for the index.
	firstAnswers = 300 * time.Millisecond
)

// tuneForBuild makes the process's collector lazy while the index is built. The
// function that it returns makes it thrifty, and hands the spare memory back.
func tuneForBuild() func(ctx context.Context, live bool) {
	debug.SetGCPercent(buildGCPercent)
	return func(ctx context.Context, live bool) {
		if !live || !sleep(ctx, firstAnswers) {
			return
		}
		debug.FreeOSMemory()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		debug.SetGCPercent(int(min(100, max(10, 100*minHeadroom/memory.HeapAlloc))))
	}
}
