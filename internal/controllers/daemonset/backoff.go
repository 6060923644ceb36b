package daemonset

import (
	"maps"
	"time"
)

// The first Pod that fails on a node is replaced at once. Each replacement doubles the pause before the next.
const (
	firstPause = time.Second
	lastPause  = 15 * time.Minute
)

// A backoff keeps one generation of a set from replacing, at full speed, the Pods that a node refuses.
type backoff struct {
	uid        string
	generation int64
	nodes      map[string]pause
}

type pause struct {
	since  time.Time
	length time.Duration
}

// end returns the time from which a failed Pod on a node may be replaced.
func (b *backoff) end(node string) time.Time { return b.nodes[node].since.Add(b.nodes[node].length) }

// begin notes that a failed Pod on a node is replaced.
func (b *backoff) begin(node string, now time.Time) {
	b.nodes[node] = pause{now, min(max(firstPause, 2*b.nodes[node].length), lastPause)}
}

// forget drops the nodes on which no Pod has failed for long.
func (b *backoff) forget(now time.Time) {
	maps.DeleteFunc(b.nodes, func(_ string, p pause) bool { return now.Sub(p.since) > 2*lastPause })
}
