package vault

import (
	"context"
	"runtime"
	"runtime/debug"
	"time"
)

const (
	buildGCPercent = 100
	// The settled heap is mostly note text, which the collector need not scan, so
	// collecting often is cheap. Garbage may reach a tenth of it, or this much.
	minHeadroom = 2 << 20
	// firstAnswers is left to the questions that waited for the index.
	firstAnswers = 300 * time.Millisecond
	// quietDelay without a question or a change ends a spell of work.
	quietDelay = 2 * time.Second

	packSize = 256 << 10
)

// thrift hands spare memory back after the first walk, and after each later
// spell of work that allocated much. It tunes the whole process's collector.
func thrift(ctx context.Context, worked signal) {
	if !sleep(ctx, firstAnswers) {
		return
	}
	var settled, now runtime.MemStats
	for ctx.Err() == nil {
		if runtime.ReadMemStats(&now); now.TotalAlloc-settled.TotalAlloc > minHeadroom {
			runtime.GC() // pools, such as the parser's, outlive one collection
			debug.FreeOSMemory()
			runtime.ReadMemStats(&settled)
			debug.SetGCPercent(int(min(100, max(10, 100*minHeadroom/settled.HeapAlloc))))
		}
		select {
		case <-worked:
		case <-ctx.Done():
		}
		for sleep(ctx, quietDelay) && len(worked) > 0 {
			<-worked
		}
	}
}

// A pack lays the texts of the first walk end to end, which saves the tenth of
// them that the allocator's size classes would waste. Later texts stand alone,
// so that each is freed when it is replaced.
type pack struct {
	enabled bool
	free    []byte
}

func (p *pack) take(size int) []byte {
	if !p.enabled || size > packSize/8 {
		return make([]byte, size)
	}
	if size > len(p.free) {
		p.free = make([]byte, packSize)
	}
	taken := p.free[:size:size]
	p.free = p.free[size:]
	return taken
}
