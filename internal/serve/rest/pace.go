package rest

import (
	"sync/atomic"
	"time"
)

// Sending to a watcher costs about the same for one event as for ten. When a server spends much of its
// time on that, each watcher therefore waits a little before it looks, and sends more at once.
const (
	// flushCost is roughly what one write to a socket takes.
	flushCost = 50 * time.Microsecond
	// crowd is the least number of others' writes between two of a watcher's own that makes it wait.
	crowd = 32
	// maxPause bounds what this adds to an event's delay.
	maxPause = 10 * time.Millisecond
)

// A pace is one watcher's view of how often all of a server's watchers write.
type pace struct {
	flushes *atomic.Int64 // counts the writes of all watchers
	before  int64         // that count at this watcher's last write
	at      time.Time     // the time of that write
	others  int64         // the writes of all watchers between this one's last two
}

func (p *pace) flushed() {
	now := p.flushes.Add(1)
	p.before, p.others, p.at = now, now-p.before, time.Now()
}

// pause returns how long to wait. It is zero unless this watcher and many others have written lately.
func (p *pace) pause() time.Duration {
	round := time.Duration(p.others) * flushCost
	if p.others < crowd || time.Since(p.at) > 10*min(round, maxPause) {
		return 0
	}
	return min(round, maxPause)
}
