package sidecar

import (
	"context"
	"runtime"
	"runtime/metrics"

	"vaultlink/sidecar/control"
)

// Usage is the answer of the op "usage": what only the process itself can count.
type Usage struct {
	Goroutines int `json:"goroutines"`
	// Heap is the bytes that the last collection found in use.
	Heap int `json:"heap"`
}

func addUsage(s *Sidecar) {
	control.Handle(s.ops, "usage", func(context.Context, struct{}) (Usage, error) {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(heap)
		return Usage{runtime.NumGoroutine(), int(heap[0].Value.Uint64())}, nil
	})
}
