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

// After starts the time anew.
func (c *Cutoff) After(d time.Duration) {
	if c.timer == nil {
		c.timer = time.AfterFunc(d, c.cut)
	} else {
		c.timer.Reset(d)
	}
}

// Cancel stops the time.
func (c *Cutoff) Cancel() {
	if c.timer != nil {
		c.timer.Stop()
	}
}

// Release stops the time for good.
func (c *Cutoff) Release() {
	c.Cancel()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.control = nil
}

func (c *Cutoff) cut() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if past := time.Unix(1, 0); c.control != nil {
		// A writer without deadlines cannot be cut.
		_, _ = c.control.SetReadDeadline(past), c.control.SetWriteDeadline(past)
	}
}
