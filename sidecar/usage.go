package sidecar

import (
	"context"
	"runtime"

	"vaultlink/sidecar/control"
)

// Usage is the answer of the op "usage": what only the process itself can count.
type Usage struct {
	Goroutines int `json:"goroutines"`
	// Heap is the bytes in use, right after a collection.
	Heap int `json:"heap"`
}

func addUsage(s *Sidecar) {
	control.Handle(s.ops, "usage", func(context.Context, struct{}) (Usage, error) {
		// Not runtime/metrics, whose set-up each hook process would pay for.
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return Usage{runtime.NumGoroutine(), int(memory.HeapAlloc)}, nil
	})
}
