package rest

import (
	"net/http"
	"sync"
	"time"
)

// A Cutoff fails a request's reads and writes once a time has passed. A plain
// deadline would do, but in HTTP/2 setting one is a message to the connection's
// goroutine, which costs as much as sending an event; a timer that never fires does not.
type Cutoff struct {
	timer *time.Timer

	mu      sync.Mutex
	control *http.ResponseController // guarded by mu; nil once the handler is done
}

// NewCutoff returns a Cutoff that is not running. It must be released before the handler returns.
func NewCutoff(control *http.ResponseController) *Cutoff { return &Cutoff{control: control} }

// After sets the timer, in place of any earlier setting.
func (c *Cutoff) After(d time.Duration) {
	if c.timer == nil {
		c.timer = time.AfterFunc(d, c.cut)
	} else {
		c.timer.Reset(d)
	}
}

// Cancel stops the timer until the next call of After.
func (c *Cutoff) Cancel() {
	if c.timer != nil {
		c.timer.Stop()
	}
}

// Release stops the timer, and makes sure that it no longer touches the request.
func (c *Cutoff) Release() {
	c.Cancel()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.control = nil
}

func (c *Cutoff) cut() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.control != nil {
		past := time.Unix(1, 0)
		// A writer without deadlines cannot be cut.
		_, _ = c.control.SetReadDeadline(past), c.control.SetWriteDeadline(past)
	}
}
