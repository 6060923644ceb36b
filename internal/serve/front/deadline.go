package front

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// A deadlineContext is the context of [context.WithDeadline], which it makes only once somebody waits for it or it has
// ended. Most reads never wait, and the timer and the tie to the parent would be a tenth of their handler's work.
// If it has had several reasons to end before anybody asked, its error names one of them, which may not be the first.
type deadlineContext struct {
	context.Context // the parent
	deadline        time.Time

	started atomic.Pointer[startedContext]
	ended   atomic.Bool
	mu      sync.Mutex // held while started or ended is set
}

type startedContext struct {
	context.Context
	cancel context.CancelFunc
}

func (c *deadlineContext) Deadline() (time.Time, bool) {
	if earlier, ok := c.Context.Deadline(); ok && earlier.Before(c.deadline) {
		return earlier, true
	}
	return c.deadline, true
}

func (c *deadlineContext) Done() <-chan struct{} { return c.start().Done() }

func (c *deadlineContext) Err() error {
	if c.started.Load() == nil && !c.ended.Load() && c.Context.Err() == nil && time.Until(c.deadline) > 0 {
		return nil
	}
	return c.start().Err()
}

// Value lets package context find the started context, so that one derived from c needs no goroutine.
func (c *deadlineContext) Value(key any) any {
	if started := c.started.Load(); started != nil {
		return started.Value(key)
	}
	return c.Context.Value(key)
}

func (c *deadlineContext) start() context.Context {
	if started := c.started.Load(); started != nil {
		return started.Context
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.started.Load() == nil {
		ctx, cancel := context.WithDeadline(c.Context, c.deadline)
		if c.ended.Load() {
			cancel()
		}
		c.started.Store(&startedContext{ctx, cancel})
	}
	return c.started.Load().Context
}

// cancel ends the context, and must be called when its request ends.
func (c *deadlineContext) cancel() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ended.Store(true)
	if started := c.started.Load(); started != nil {
		started.cancel()
	}
}
