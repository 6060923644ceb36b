package deployment

import (
	"cmp"
	"math"
	"slices"
)

// resized reports whether the Deployment's replicas have changed since its sets were last scaled.
func (r *rollout) resized() bool {
	sets := active(r.all())
	if len(sets) > 1 && !r.rolling() {
		return false // All but one are about to be emptied.
	}
	return slices.ContainsFunc(sets, func(s *set) bool {
		desired, noted := s.number(desiredKey)
		return noted && desired != r.desired
	})
}

// resize brings the sets to the Deployment's size without taking the rollout any further.
func (r *rollout) resize() {
	all := r.all()
	switch sets := active(all); {
	case len(all) == 0:
	case len(sets) == 0:
		r.scale(all[len(all)-1], r.desired)
	case len(sets) == 1:
		r.scale(sets[0], r.desired)
		r.noteSize(sets[0])
	case r.saturated():
		for _, s := range r.old {
			r.scale(s, 0)
		}
	case r.rolling():
		r.resizeInProportion(sets)
	}
}

// saturated reports whether the current set alone has all the Pods that the Deployment asks for, and they are available.
func (r *rollout) saturated() bool {
	if r.current == nil {
		return false
	}
	desired, noted := r.current.number(desiredKey)
	return noted && desired == r.desired && r.current.replicas == r.desired && r.current.available() == r.desired
}

// resizeInProportion spreads a change of size over the sets, so that a template that fails gets no larger share of the Pods.
// The largest set is served first, and takes what rounding leaves. Among equals, the newest grows and the oldest shrinks first.
func (r *rollout) resizeInProportion(sets []*set) {
	total := r.desired + r.surge
	if r.desired == 0 {
		total = 0
	}
	left := total - sum(sets, replicas)
	growing := left > 0
	slices.SortFunc(sets, byAge)
	if growing {
		slices.Reverse(sets)
	}
	slices.SortStableFunc(sets, func(a, b *set) int { return cmp.Compare(b.replicas, a.replicas) })
	for _, s := range sets {
		change := r.share(s, total) - s.replicas
		switch {
		case left == 0:
			change = 0
		case growing:
			change = min(change, left)
		default:
			change = max(change, left)
		}
		s.replicas, left = s.replicas+change, left-change
		r.noteSize(s)
	}
	sets[0].replicas = max(0, sets[0].replicas+left)
}

// share returns the size at which a set has the same part of a new total as it had of the last.
func (r *rollout) share(s *set, total int64) int64 {
	last, _ := s.number(maxKey)
	if last <= 0 {
		last = int64(r.d.Status.Replicas)
	}
	switch {
	case total == 0:
		return 0
	case last == 0:
		return s.replicas
	}
	return int64(math.Round(float64(s.replicas) * float64(total) / float64(last)))
}
