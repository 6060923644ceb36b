package job

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
)

// scale plans the Pods that a running Job has too many or too few.
func (p *plan) scale() {
	wanted := p.wanted()
	p.chooseSurplus(wanted)
	if len(p.surplus) > 0 {
		return
	}
	var taken []interval
	for _, m := range p.pods {
		if m.awaited || workload.Active(m.Pod) {
			wanted--
			if m.index != noIndex {
				taken = append(taken, interval{m.index, m.index})
			}
		}
	}
	if wanted <= 0 || p.job.Spec.BackoffLimitPerIndex == nil && !p.clock.Reached(p.backoff.ends()) {
		return
	}
	if !p.indexed() {
		p.create = slices.Repeat([]attempt{{index: noIndex}}, min(wanted, workload.Burst))
		return
	}
	// An index that waits for its next attempt keeps its place.
	for index := range p.completedIndexes.with(slices.Concat(taken, p.failedIndexes)).missing(p.indexes) {
		if next, due := p.nextAttempt(index); due {
			p.create = append(p.create, next)
		}
		wanted--
		if wanted == 0 || len(p.create) == workload.Burst {
			return
		}
	}
}

// wanted returns how many Pods should be at work.
func (p *plan) wanted() int {
	switch spec := &p.job.Spec; {
	case p.suspended():
		return 0
	case spec.Completions != nil:
		return max(min(int(*spec.Parallelism), int(*spec.Completions)-p.succeeded), 0)
	case p.succeeded > 0:
		return len(p.active) // The queue of work is empty, and the others finish what they have.
	default:
		return int(*spec.Parallelism)
	}
}

// nextAttempt returns an index's next attempt, and reports whether the delay after its last failure is over.
func (p *plan) nextAttempt(index int) (next attempt, due bool) {
	last := p.held[index]
	if last == nil {
		return attempt{index: index}, true
	}
	next = last.attempt
	if p.counts(last) {
		next.failures++
	} else {
		next.ignored++
	}
	return next, p.clock.Reached(finishTime(last.Pod).Add(delayAfter(next.failures + next.ignored)))
}

// chooseSurplus picks the active Pods that have no index of their own, and then those that have come least far.
func (p *plan) chooseSurplus(wanted int) {
	if len(p.active) <= wanted && !p.indexed() {
		return
	}
	slices.SortStableFunc(p.active, func(a, b *member) int {
		return cmp.Or(cmp.Compare(progress(b.Pod), progress(a.Pod)), a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.index, b.index))
	})
	kept, seen := 0, map[int]bool{noIndex: true}
	for _, m := range p.active {
		if kept < wanted && (!p.indexed() || !seen[m.index]) {
			kept++
			seen[m.index] = true
		} else if len(p.surplus) < workload.Burst {
			p.surplus = append(p.surplus, m.entry)
		}
	}
}

// progress ranks a Pod by how far it has come.
func progress(pod *corev1.Pod) int {
	switch {
	case pod.Spec.NodeName == "":
		return 0
	case pod.Status.Phase != corev1.PodRunning:
		return 1
	case !workload.Ready(pod):
		return 2
	}
	return 3
}
