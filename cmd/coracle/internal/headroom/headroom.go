// Package headroom lets the command's heap grow by a fixed amount between collections, unless GOGC is set.
//
// A server with few objects has a small heap, and by Go's default would collect it a hundred times a
// second under load. The package imports little, so that it is initialized before the large
// libraries are, whose start would otherwise include a collection.
package headroom

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	size = 64 << 20
	// minHeap is the smallest heap at which the runtime collects with GOGC=100. It scales with GOGC.
	minHeap = 4 << 20
)

func init() {
	if Active() {
		keep(minHeap)
	}
}

// Active reports whether the user has left the collector to the command.
func Active() bool { return os.Getenv("GOGC") == "" }

// keep sets the headroom for a live heap, and does so again after the next collection.
func keep(live uint64) {
	debug.SetGCPercent(int(max(100, 100*size/max(live, minHeap))))
	runtime.AddCleanup(new(*byte), func(struct{}) { keep(Live()) }, struct{}{})
}

// Live returns the bytes that the last collection found in use.
func Live() uint64 { return read("/gc/heap/live:bytes") }

// Allocated returns the bytes that the program has allocated so far.
func Allocated() uint64 { return read("/gc/heap/allocs:bytes") }

func read(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
