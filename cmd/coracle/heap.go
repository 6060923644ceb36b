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
	// heapRest is how long allocation must stay low before memory is given back, and heapBusy what counts as low.
	heapRest = 500 * time.Millisecond
	heapBusy = 1 << 20
	// minHeap is the runtime's own least goal at 100%, which it scales by the percentage too.
	minHeap = 4 << 20
)

type heapTuner struct {
	timer    *time.Timer
	watching atomic.Bool   // whether the timer runs
	seen     atomic.Uint64 // bytes allocated when it was started
	released atomic.Uint64 // and when memory was last given back
}

// tuneHeap returns what a request must call. It does nothing if GOGC is set.
func tuneHeap() (touch func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	t := &heapTuner{}
	t.timer = time.AfterFunc(time.Hour, t.rest)
	t.afterCollection()
	t.touch()
	return t.touch
}

func (t *heapTuner) afterCollection() {
	live := max(readMetric("/gc/heap/live:bytes"), minHeap)
	debug.SetGCPercent(int(max(100, 100*heapHeadroom/live)))
	runtime.AddCleanup(new(*byte), (*heapTuner).afterCollection, t)
}

func (t *heapTuner) touch() {
	if !t.watching.Load() && !t.watching.Swap(true) {
		t.watch()
	}
}

func (t *heapTuner) watch() {
	t.seen.Store(allocated())
	t.timer.Reset(heapRest)
}

func (t *heapTuner) rest() {
	now := allocated()
	if now-t.seen.Load() > heapBusy {
		t.watch()
		return
	}
	// A collection costs as much as the heap is large, so it must have something to gain.
	if now-t.released.Load() > max(heapBusy, readMetric("/gc/heap/live:bytes")/4) {
		t.released.Store(now)
		debug.FreeOSMemory()
	}
	t.watching.Store(false)
}

func allocated() uint64 { return readMetric("/gc/heap/allocs:bytes") }

func readMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// withTunedHeap is the middleware that tells the tuner of requests.
func withTunedHeap() func(next http.Handler) http.Handler {
	touch := tuneHeap()
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			touch()
			next.ServeHTTP(w, r)
		})
	}
}
