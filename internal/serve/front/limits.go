package front

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Limits bound the work in flight. Zero means the default, and a negative count no limit.
type Limits struct {
	Reads, Writes, Watches int
	RequestTimeout         time.Duration
}

func (l *Limits) complete() {
	l.Reads, l.Writes, l.Watches = cmp.Or(l.Reads, 400), cmp.Or(l.Writes, 200), cmp.Or(l.Watches, 10000)
	l.RequestTimeout = cmp.Or(l.RequestTimeout, time.Minute)
}

// seats count the requests in flight.
type seats struct{ reads, writes, watches pool }

type pool struct {
	taken atomic.Int64
	size  int64
}

func newSeats(l Limits) *seats {
	s := &seats{}
	s.reads.size, s.writes.size, s.watches.size = int64(l.Reads), int64(l.Writes), int64(l.Watches)
	return s
}

// take refuses at once rather than queue. As on the reference, system:masters
// is never refused a read or a write, so that an operator can always get in.
func (s *seats) take(x *Exchange) (*pool, error) {
	p := &s.writes
	switch {
	case x.LongRunning:
		p = &s.watches
	case x.Verb == "get" || x.Verb == "list":
		p = &s.reads
	}
	if p.taken.Add(1) > p.size && p.size >= 0 && (p == &s.watches || !slices.Contains(x.User.Groups, "system:masters")) {
		p.leave()
		return nil, apierrors.NewTooManyRequests("Too many requests, please try again later.", 1)
	}
	return p, nil
}

func (p *pool) leave() { p.taken.Add(-1) }
