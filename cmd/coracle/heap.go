package main

import (
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// A server with few objects has a small heap, and by Go's default would collect it a hundred
// times a second under load. So the command lets the heap grow by a fixed headroom between
// collections, and gives that back when the load has passed. The library leaves this to its program.
const (
	heapHeadroom = 64 << 20
	// Memory is given back after an idlePeriod in which at most idleBytes were allocated.
	idlePeriod = 500 * time.Millisecond
	idleBytes  = 1 << 20
	// minHeap is the smallest heap at which the runtime collects with GOGC=100. It scales with GOGC.
	minHeap = 4 << 20
)

type heapTuner struct {
	timer     *time.Timer
	timerRuns atomic.Bool
	seen      atomic.Uint64 // bytes allocated when the timer was started
	released  atomic.Uint64 // bytes allocated when memory was last given back
}

// withTunedHeap starts a tuner, and returns the middleware that tells it of requests. It returns nil if GOGC is set.
func withTunedHeap() func(next http.Handler) http.Handler {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	t := &heapTuner{}
	t.timer = time.AfterFunc(time.Hour, t.releaseIfIdle)
	t.afterCollection()
	t.noteActivity()
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			t.noteActivity()
			next.ServeHTTP(w, r)
		})
	}
}

func (t *heapTuner) afterCollection() {
	live := max(readMetric("/gc/heap/live:bytes"), minHeap)
	debug.SetGCPercent(int(max(100, 100*heapHeadroom/live)))
	runtime.AddCleanup(new(*byte), (*heapTuner).afterCollection, t)
}

func (t *heapTuner) noteActivity() {
	if !t.timerRuns.Load() && !t.timerRuns.Swap(true) {
		t.startTimer()
	}
}

func (t *heapTuner) startTimer() {
	t.seen.Store(allocated())
	t.timer.Reset(idlePeriod)
}

func (t *heapTuner) releaseIfIdle() {
	now := allocated()
	if now-t.seen.Load() > idleBytes {
		t.startTimer()
		return
	}
	// A collection costs as much as the heap is large, so it must have something to gain.
	if now-t.released.Load() > max(idleBytes, readMetric("/gc/heap/live:bytes")/4) {
		t.released.Store(now)
		debug.FreeOSMemory()
	}
	t.timerRuns.Store(false)
}

func allocated() uint64 { return readMetric("/gc/heap/allocs:bytes") }

func readMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
