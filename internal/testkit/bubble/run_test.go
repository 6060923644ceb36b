package bubble

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestID(t *testing.T) {
	ids := map[string]bool{ID(): true}
	for range 2 {
		Run(t, time.Minute, func(*testing.T, *atomic.Bool) { ids[ID()] = true })
	}
	if len(ids) != 3 || !ids[""] {
		t.Errorf("outside a bubble and in two, the IDs are %v", ids)
	}
}

func waitForEver() { <-make(chan struct{}) }

func TestRunOutlivesALeak(t *testing.T) {
	ending := Run(t, time.Minute, func(*testing.T, *atomic.Bool) { go waitForEver() })
	if ending.Stuck != nil || !strings.Contains(ending.Leak, "waitForEver") {
		t.Errorf("got %+v", ending)
	}
}

func TestRunNamesADeadlock(t *testing.T) {
	ending := Run(t, time.Minute, func(*testing.T, *atomic.Bool) { waitForEver() })
	if ending.Stuck == nil || !strings.Contains(ending.Stuck.Error(), "never comes") || !strings.Contains(ending.Stuck.Stack, "waitForEver") {
		t.Errorf("got %+v", ending)
	}
}

func TestRunSaysWhenTimeIsUp(t *testing.T) {
	ending := Run(t, 0, func(_ *testing.T, overdue *atomic.Bool) {
		for !overdue.Load() {
			time.Sleep(time.Second)
		}
	})
	if ending != (Ending{}) {
		t.Errorf("got %+v", ending)
	}
}
