package rest

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyABusyWatcherInACrowdPauses(t *testing.T) {
	for _, tc := range []struct {
		others     int64
		idle, want time.Duration
	}{
		{others: 3},
		{others: 99, want: 100 * flushCost},
		{others: 99, idle: time.Second},
		{others: 1_000_000, want: maxPause},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := &pace{flushes: new(atomic.Int64)}
			p.flushes.Add(tc.others)
			p.flushed()
			time.Sleep(tc.idle)
			began := time.Now()
			time.Sleep(p.pause())
			if time.Since(began) != tc.want {
				t.Errorf("%+v: waited %v", tc, time.Since(began))
			}
		})
	}
}
