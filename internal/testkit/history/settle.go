package history

import (
	"context"
	"errors"
	"fmt"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/internal/testkit/bubble"
)

// settling is a call of Settle, which a loop stops.
type settling struct {
	tally tally
	stop  context.CancelCauseFunc
}

// byClock chooses between a duration for a bubble and one for real time.
func (l *Log) byClock(virtual, real time.Duration) time.Duration {
	if l.virtual {
		return virtual
	}
	return real
}

// Settle returns once nothing but leases has changed for a while, and no request waits for its reply. If that does not
// come, the error says what keeps changing. A quiet time of zero means five seconds in a bubble, and half a second outside.
func (l *Log) Settle(quiet time.Duration) error {
	if quiet == 0 {
		quiet = l.byClock(5*time.Second, 500*time.Millisecond)
	}
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	s := &settling{stop: stop}
	l.mu.Lock()
	l.guard.settling = s
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.guard.settling = nil
	}()

	began, patience := time.Now(), quiet+l.byClock(time.Hour, time.Minute)
	for wait := quiet; wait > 0; {
		bubble.Sleep(ctx, wait)
		if l.virtual {
			synctest.Wait() // other timers may have ended at the same instant
		}
		if ctx.Err() != nil {
			return l.found(context.Cause(ctx), 0)
		}
		var err error
		if wait, err = l.stillToWait(s, quiet, time.Since(began) > patience); err != nil {
			return l.found(fmt.Errorf("after %v, %w", time.Since(began).Round(time.Second), err), 0)
		}
	}
	return nil
}

// stillToWait returns the time until all may be quiet. If it is too late for that, it says what is not.
func (l *Log) stillToWait(s *settling, quiet time.Duration, late bool) (time.Duration, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	wait, waiting := quiet-time.Since(l.lastChange), l.unanswered()
	switch {
	case wait <= 0 && len(waiting) == 0:
		l.guard.inputs = 0
		return 0, nil
	case !late && wait > 0:
		return wait, nil
	case !late:
		return quiet, nil
	case wait <= 0:
		return 0, errors.New("a request still has no reply: " + waiting[0].action())
	}
	busiest, most := subject{}, 0
	for about, c := range s.tally.counts {
		if about.Name != "" && c.total > most {
			busiest, most = about, c.total
		}
	}
	if most <= hot {
		return 0, errors.New("new objects still come and go")
	}
	return 0, l.describeLoop(busiest.Key, most)
}
