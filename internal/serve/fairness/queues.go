package fairness

import (
	"container/list"
	"hash/fnv"
	"math/rand/v2"
	"slices"
)

// queues are those of one level. Each flow is dealt a few of them, its hand, and joins the shortest, so
// that a flood fills only one hand, and another flow most likely has a queue outside it. A free seat goes to
// the queue that holds the fewest, so that slow requests gain nothing over quick ones, and among equals by turns.
type queues struct {
	// active has the queues with a request that waits or is seated, by number. The others take no memory.
	active map[int]*queue
	// line has each *queue with waiters, the one that was served longest ago first.
	line    list.List
	waiting int
}

type queue struct {
	number  int
	waiters list.List     // of *waiter
	place   *list.Element // nil without waiters
	seated  int
}

type waiter struct {
	level  *level
	queue  *queue
	place  *list.Element
	seated chan struct{} // closed when it has a seat
}

type flowID struct{ schema, distinguisher string }

// hand returns the numbers of a flow's queues, which are distinct and always the same.
func (f flowID) hand(config queuing) []int {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(f.schema + "/" + f.distinguisher)) // it never fails
	dealer := rand.New(rand.NewPCG(hash.Sum64(), 0))
	var hand []int
	for len(hand) < min(config.HandSize, config.Queues) {
		if number := dealer.IntN(config.Queues); !slices.Contains(hand, number) {
			hand = append(hand, number)
		}
	}
	return hand
}

// join returns nil if the flow's queues are full, or if there are none.
func (qs *queues) join(flow flowID, config queuing) *waiter {
	var shortest *queue
	for _, number := range flow.hand(config) {
		q := qs.active[number]
		if q == nil {
			q = &queue{number: number}
		}
		if q.waiters.Len() < config.QueueLengthLimit && (shortest == nil || q.load() < shortest.load()) {
			shortest = q
		}
	}
	if shortest == nil {
		return nil
	}
	if qs.active == nil {
		qs.active = map[int]*queue{}
	}
	qs.active[shortest.number] = shortest
	if shortest.place == nil {
		shortest.place = qs.line.PushBack(shortest)
	}
	w := &waiter{queue: shortest, seated: make(chan struct{})}
	w.place = shortest.waiters.PushBack(w)
	qs.waiting++
	return w
}

func (q *queue) load() int { return q.waiters.Len() + q.seated }

// serve picks the next waiter, of whom there must be one, and counts it as seated. The caller removes it.
func (qs *queues) serve() *waiter {
	next := qs.line.Front().Value.(*queue)
	for place := next.place.Next(); place != nil && next.seated > 0; place = place.Next() {
		if q := place.Value.(*queue); q.seated < next.seated {
			next = q
		}
	}
	next.seated++
	qs.line.MoveToBack(next.place)
	return next.waiters.Front().Value.(*waiter)
}

func (qs *queues) remove(w *waiter) {
	q := w.queue
	q.waiters.Remove(w.place)
	qs.waiting--
	if q.waiters.Len() == 0 {
		qs.line.Remove(q.place)
		q.place = nil
	}
	qs.forgetIfIdle(q)
}

// finish notes that a request from a queue has left its seat.
func (qs *queues) finish(q *queue) {
	q.seated--
	qs.forgetIfIdle(q)
}

func (qs *queues) forgetIfIdle(q *queue) {
	if q.load() == 0 {
		delete(qs.active, q.number)
	}
}
