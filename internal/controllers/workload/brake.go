package workload

import "time"

// Brakes slow down, for each node, the turning away of Pods that have an owner. The owner replaces each at once,
// and if the next comes to the same node, the two would take turns for ever, in virtual time without the clock moving.
type Brakes map[string]brake

type brake struct {
	count int
	last  time.Time
}

// Allow reports whether a node may turn one more Pod away. If not, it notes on the clock when
// it may. It lets a number of them pass, and then makes each wait twice as long as the one before.
func (all Brakes) Allow(node string, clock *Availability) bool {
	const free, longest = 100, 5 * time.Minute
	b, now := all[node], clock.Now.Truncate(time.Second)
	if now.Sub(b.last) > 2*longest {
		b = brake{}
	}
	if b.count >= free && !clock.Reached(b.last.Add(min(time.Second<<min(b.count-free, 10), longest))) {
		return false
	}
	all[node] = brake{b.count + 1, now}
	return true
}
