package fairness

import (
	"math"
	"slices"
	"sync"
)

// A pool counts the seats that the levels use.
//
// A level may always fill its nominal seats. Beyond them it borrows those that others offer and do not
// use. The reference moves seats between levels every ten seconds; here a loan is made for one request,
// so that no timer runs. A lender does not wait for its seats to come back, since the borrower's requests
// may hang. So the seats in use can exceed the pool's for a while, by at most those that can be lent.
//
// Whenever mu is released, no level has both a waiter and a seat that it could take.
type pool struct {
	seats int64

	mu     sync.Mutex // guards all below, and the levels with their queues
	levels map[string]*level
	used   int64
	// spare is the sum of the levels' offers.
	spare int64
	// backlog has the levels with waiters.
	backlog []*level
}

// A level is the state of a priority level, which outlasts changes to its configuration.
type level struct {
	pool *pool
	limits
	used   int64
	queues queues
}

type limits struct {
	nominal, lendable int64
	// most is the nominal seats and those that may be borrowed.
	most int64
	queuing
}

// offer is how many seats the level can lend now. It is negative for a level that has borrowed.
func (l *level) offer() int64 { return min(l.lendable, l.nominal-l.used) }

func (l *level) hasRoom() bool {
	p := l.pool
	return l.used < l.nominal || l.used < l.most && p.spare > 0 && p.used < p.seats
}

func (l *level) use(seats int64) {
	l.pool.spare -= l.offer()
	l.used += seats
	l.pool.used += seats
	l.pool.spare += l.offer()
}

func (l *level) setLimits(to limits) {
	l.pool.spare -= l.offer()
	l.limits = to
	l.pool.spare += l.offer()
}

// configure shares out the seats, and returns the levels by name. A level that is gone still serves its waiters.
func (p *pool) configure(specs map[string]*levelSpec) map[string]*level {
	var shares int64
	for _, spec := range specs {
		shares += spec.Limited.NominalConcurrencyShares + spec.Exempt.NominalConcurrencyShares
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, l := range p.levels {
		l.setLimits(limits{nominal: l.nominal, most: l.most, queuing: l.queuing})
	}
	levels := make(map[string]*level, len(specs))
	for name, spec := range specs {
		if levels[name] = p.levels[name]; levels[name] == nil {
			levels[name] = &level{pool: p}
		}
		levels[name].setLimits(spec.limits(p.seats, max(shares, 1)))
	}
	p.levels = levels
	p.dispatch()
	return levels
}

// limits follows the formulas in the API reference of PriorityLevelConfiguration.
func (s *levelSpec) limits(seats, allShares int64) limits {
	shares := s.Limited.NominalConcurrencyShares + s.Exempt.NominalConcurrencyShares
	l := limits{nominal: (seats*shares + allShares - 1) / allShares, most: math.MaxInt64, queuing: s.Limited.LimitResponse.Queuing}
	part := func(percent int64) int64 { return (l.nominal*percent + 50) / 100 }
	l.lendable = part(s.Limited.LendablePercent + s.Exempt.LendablePercent)
	if percent := s.Limited.BorrowingLimitPercent; percent != nil {
		l.most = l.nominal + part(*percent)
	}
	return l
}

// A Seat is the right to work on one request. The zero Seat is that of a request which needs none.
type Seat struct {
	level *level
	queue *queue // nil if the request did not wait
}

// take returns a seat, or else a place in a queue, or else neither.
func (p *pool) take(l *level, flow flowID) (Seat, *waiter) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if l.hasRoom() {
		l.use(1)
		return Seat{level: l}, nil
	}
	w := l.queues.join(flow, l.queuing)
	if w == nil {
		return Seat{}, nil
	}
	w.level = l
	if l.queues.waiting == 1 {
		p.backlog = append(p.backlog, l)
	}
	return Seat{}, w
}

// stopWaiting returns the seat that a waiter was given, or the zero Seat.
func (p *pool) stopWaiting(w *waiter) Seat {
	p.mu.Lock()
	defer p.mu.Unlock()
	select {
	case <-w.seated:
		return Seat{w.level, w.queue}
	default:
		p.dequeue(w)
		return Seat{}
	}
}

func (p *pool) dequeue(w *waiter) {
	l := w.level
	l.queues.remove(w)
	if l.queues.waiting == 0 {
		p.backlog = slices.DeleteFunc(p.backlog, func(other *level) bool { return other == l })
	}
}

// Leave gives the seat back. It may be called again.
func (s *Seat) Leave() {
	l := s.level
	if l == nil {
		return
	}
	s.level = nil
	l.pool.mu.Lock()
	defer l.pool.mu.Unlock()
	l.use(-1)
	if s.queue != nil {
		l.queues.finish(s.queue)
	}
	l.pool.dispatch()
}

// dispatch seats waiters while there is room, each time from the level that has borrowed least.
func (p *pool) dispatch() {
	for {
		var next *level
		for _, l := range p.backlog {
			if l.hasRoom() && (next == nil || l.used-l.nominal < next.used-next.nominal) {
				next = l
			}
		}
		if next == nil {
			return
		}
		w := next.queues.serve()
		p.dequeue(w)
		next.use(1)
		close(w.seated)
	}
}
