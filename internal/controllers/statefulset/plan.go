package statefulset

import (
	"cmp"
	"context"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// A plan is one look at a set. Its actions only read it.
type plan struct {
	workload.Actor
	snapshot *store.Snapshot
	entry    *store.Entry
	set      *appsv1.StatefulSet
	// The set wants the ordinals from start up to end, which is not one of them.
	start, end int64
	// current is the revision of the last complete rollout, and update that of the set's template.
	current, update *store.Entry

	pods         map[int64]member // by ordinal
	growth       workload.Growth
	availability workload.Availability
	status       appsv1.StatefulSetStatus
}

// A member is one of a set's Pods.
type member struct {
	*corev1.Pod
	entry     *store.Entry
	available bool
}

func (m member) revision() string { return m.Labels[appsv1.StatefulSetRevisionLabel] }
func (m member) healthy() bool    { return m.available && !m.entry.Terminating() }

func newPlan(a workload.Actor, s *store.Snapshot, e *store.Entry, revisions, pods []*store.Entry) *plan {
	set, update := workload.Read[appsv1.StatefulSet](e), revisions[len(revisions)-1]
	p := &plan{
		Actor: a, snapshot: s, entry: e, set: set, current: update, update: update, pods: make(map[int64]member, len(pods)),
		growth: workload.GrowthOf(pods), availability: workload.Availability{Now: a.Source.Now(), MinReadySeconds: set.Spec.MinReadySeconds},
	}
	if set.Spec.Ordinals != nil {
		p.start = int64(set.Spec.Ordinals.Start)
	}
	p.end = p.start + int64(*set.Spec.Replicas)
	if i := slices.IndexFunc(revisions, func(r *store.Entry) bool { return r.Key.Name == set.Status.CurrentRevision }); i >= 0 {
		p.current = revisions[i]
	}
	p.status = appsv1.StatefulSetStatus{
		ObservedGeneration: set.Generation, CurrentRevision: p.current.Key.Name, UpdateRevision: update.Key.Name,
		CollisionCount: new(ptr.Deref(set.Status.CollisionCount, 0)),
	}
	for _, pod := range pods {
		p.add(pod)
	}
	return p
}

func (p *plan) add(e *store.Entry) {
	m := member{Pod: workload.Pod(e), entry: e}
	p.status.Replicas++
	if m.Status.Phase == corev1.PodRunning && workload.Ready(m.Pod) {
		p.status.ReadyReplicas++
		m.available = p.availability.Of(m.Pod)
	}
	if m.available {
		p.status.AvailableReplicas++
	}
	if !e.Terminating() && m.revision() == p.status.CurrentRevision {
		p.status.CurrentReplicas++
	}
	if !e.Terminating() && m.revision() == p.status.UpdateRevision {
		p.status.UpdatedReplicas++
	}
	_, ordinal := splitName(m.Name)
	p.pods[ordinal] = m
}

func (p *plan) ordered() bool { return p.set.Spec.PodManagementPolicy != appsv1.ParallelPodManagement }

func (p *plan) rolling() bool {
	return p.set.Spec.UpdateStrategy.Type == appsv1.RollingUpdateStatefulSetStrategyType
}

func (p *plan) wanted(ordinal int64) bool { return p.start <= ordinal && ordinal < p.end }

// partition returns the lowest ordinal that a rolling update replaces.
func (p *plan) partition() int64 {
	if limits := p.set.Spec.UpdateStrategy.RollingUpdate; limits != nil {
		return p.start + int64(ptr.Deref(limits.Partition, 0))
	}
	return p.start
}

// revisionFor returns the revision from which a missing Pod is made.
func (p *plan) revisionFor(ordinal int64) *store.Entry {
	first := p.partition()
	if p.set.Spec.UpdateStrategy.RollingUpdate == nil {
		first += int64(p.status.CurrentReplicas) // Without a partition, the Pods that the update has not reached stay as they were.
	}
	if p.rolling() && ordinal < first {
		return p.current
	}
	return p.update
}

// step returns what is to be done next. The set first gets the Pods that it wants, then loses the others, and then is updated.
func (p *plan) step() control.Action {
	steps, settled := p.fill()
	if settled || !p.ordered() {
		var more []control.Action
		more, settled = p.shrink(settled)
		steps = append(steps, more...)
	}
	if steps != nil {
		return func(ctx context.Context) error {
			return workload.SlowStart(ctx, steps, func(ctx context.Context, step control.Action) error { return step(ctx) })
		}
	}
	if settled && p.rolling() {
		return p.roll()
	}
	return nil
}

// fill returns the steps for the wanted ordinals, and whether the set may go on to the rest.
// It ends after a burst of steps, so its cost depends on the Pods that there are, and not on those that are wanted.
func (p *plan) fill() (steps []control.Action, settled bool) {
	settled = true
	for ordinal := p.start; ordinal < p.end && len(steps) < workload.Burst && (settled || !p.ordered()); ordinal++ {
		var step control.Action
		switch m, exists := p.pods[ordinal]; {
		case !exists && p.growth.Limit() != nil:
			if p.growth.Stuck(&p.availability) {
				steps = append(steps, p.Recording(p.entry, p.growth.Warning()))
			}
			return steps, false
		case !exists:
			step, settled = p.create(ordinal), false
		case workload.Finished(m.Pod):
			step, settled = p.remove(m), false
		case !m.healthy() && p.ordered():
			step, settled = p.replaceClaims(m), false
		default:
			step = workload.InOrder(p.replaceClaims(m), p.mend(m, ordinal))
		}
		if step != nil {
			steps = append(steps, step)
		}
	}
	return steps, settled
}

// shrink returns the steps that delete the Pods with other ordinals, from the highest, and whether an update may still begin.
func (p *plan) shrink(settled bool) ([]control.Action, bool) {
	surplus := slices.DeleteFunc(slices.Collect(maps.Keys(p.pods)), p.wanted)
	slices.SortFunc(surplus, func(a, b int64) int { return cmp.Compare(b, a) })
	var steps []control.Action
	for i, ordinal := range surplus {
		m := p.pods[ordinal]
		step := p.assignClaims(m, ordinal)
		// In order, a Pod goes when those above it have gone. One that is unhealthy goes only if it is the lowest such.
		lowerUnhealthy := func(lower int64) bool { return !p.pods[lower].healthy() }
		if !p.ordered() || i == 0 && (m.healthy() || !slices.ContainsFunc(surplus[1:], lowerUnhealthy)) {
			step = workload.InOrder(step, p.remove(m))
		}
		if step != nil && len(steps) < workload.Burst {
			steps = append(steps, step)
		}
	}
	return steps, settled && (len(surplus) == 0 || !p.ordered())
}

// roll deletes the highest Pod of another revision, once those above it are healthy. Every wanted Pod exists.
func (p *plan) roll() control.Action {
	if limits := p.set.Spec.UpdateStrategy.RollingUpdate; limits != nil && limits.MaxUnavailable != nil {
		most, _ := intstr.GetScaledValueFromIntOrPercent(limits.MaxUnavailable, int(p.end-p.start), false) // it has been validated
		return p.rollSeveral(max(most, 1))
	}
	for ordinal := p.end - 1; ordinal >= p.partition(); ordinal-- {
		m := p.pods[ordinal]
		if m.revision() != p.update.Key.Name {
			return p.remove(m)
		}
		if !m.healthy() {
			break
		}
	}
	return nil
}

// rollSeveral deletes the Pods of other revisions that are unhealthy anyway, and others from the highest while fewer than most are.
func (p *plan) rollSeveral(most int) control.Action {
	for ordinal, m := range p.pods {
		if p.wanted(ordinal) && !m.healthy() {
			most--
		}
	}
	var steps []control.Action
	for ordinal := p.end - 1; ordinal >= p.partition() && len(steps) < workload.Burst; ordinal-- {
		m := p.pods[ordinal]
		if m.revision() == p.update.Key.Name || m.entry.Terminating() || m.healthy() && most <= 0 {
			continue
		}
		if m.healthy() {
			most--
		}
		steps = append(steps, p.remove(m))
	}
	return workload.InOrder(steps...)
}

// report returns the action that writes the status, or nil if the set has it.
func (p *plan) report() control.Action {
	next := p.status
	if wanted := *p.set.Spec.Replicas; p.rolling() && next.UpdatedReplicas >= wanted && next.ReadyReplicas >= wanted {
		next.CurrentRevision, next.CurrentReplicas = next.UpdateRevision, next.UpdatedReplicas
	}
	// Conditions are other programs', and are no reason to write.
	next.Conditions = p.set.Status.Conditions
	if equality.Semantic.DeepEqual(next, p.set.Status) {
		return nil
	}
	return p.SetStatus(p.entry, next)
}

// expired returns the revisions that nothing uses, and that are beyond the set's limit.
func (p *plan) expired(revisions []*store.Entry) []*store.Entry {
	limit := int(ptr.Deref(p.set.Spec.RevisionHistoryLimit, -1))
	if limit < 0 || len(revisions)-1 <= limit {
		return nil
	}
	used := map[string]bool{p.current.Key.Name: true, p.update.Key.Name: true}
	for _, m := range p.pods {
		used[m.revision()] = true
	}
	unused := slices.DeleteFunc(slices.Clone(revisions), func(r *store.Entry) bool { return used[r.Key.Name] })
	return unused[:max(0, len(unused)-limit)]
}
