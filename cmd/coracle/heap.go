package main

import (
	"net/http"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/coracle-k8s/coracle/cmd/coracle/internal/headroom"
)

// The heap's headroom is given back after an idlePeriod in which at most idleBytes were allocated.
const (
	idlePeriod = 500 * time.Millisecond
	idleBytes  = 1 << 20
)

type heapTuner struct {
	timer     *time.Timer
	timerRuns atomic.Bool
	seen      atomic.Uint64 // bytes allocated when the timer was started
	released  atomic.Uint64 // bytes allocated when memory was last given back
}

// withTunedHeap starts a tuner, and returns the middleware that tells it of requests. It returns nil if GOGC is set.
func withTunedHeap() func(next http.Handler) http.Handler {
	if !headroom.Active() {
		return nil
	}
	t := &heapTuner{}
	t.timer = time.AfterFunc(time.Hour, t.releaseIfIdle)
	t.noteActivity()
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			t.noteActivity()
			next.ServeHTTP(w, r)
		})
	}
}

func (t *heapTuner) noteActivity() {
	if !t.timerRuns.Load() && !t.timerRuns.Swap(true) {
		t.startTimer()
	}
}

func (t *heapTuner) startTimer() {
	t.seen.Store(headroom.Allocated())
	t.timer.Reset(idlePeriod)
}

func (t *heapTuner) releaseIfIdle() {
	now := headroom.Allocated()
	if now-t.seen.Load() > idleBytes {
		t.startTimer()
		return
	}
	// A collection costs as much as the heap is large, so it must have something to gain.
	if now-t.released.Load() > max(idleBytes, headroom.Live()/4) {
		t.released.Store(now)
		debug.FreeOSMemory()
	}
	t.timerRuns.Store(false)
}
