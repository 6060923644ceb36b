package front

import (
	"cmp"
	"time"
)

// Limits bound the streams, and the time of other requests. Zero means the default, and a negative count no limit.
type Limits struct {
	Watches        int
	RequestTimeout time.Duration
}

func (l *Limits) complete() {
	l.Watches, l.RequestTimeout = cmp.Or(l.Watches, 10000), cmp.Or(l.RequestTimeout, time.Minute)
}
