package deployment

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// A rollout is a Deployment with its ReplicaSets, as one plan changes them. Its numbers are 64 bits wide, so that no sum overflows.
type rollout struct {
	entry *store.Entry
	d     *appsv1.Deployment
	now   time.Time

	// desired is the number of replicas. There may be surge more, and unavailable fewer that are available.
	desired, surge, unavailable int64

	// current has the Deployment's template, and may be nil. The old sets are in the order of their age.
	current *set
	old     []*set

	revision string
	status   appsv1.DeploymentStatus
}

func newRollout(e *store.Entry, sets []*store.Entry, now time.Time) *rollout {
	d := workload.Read[appsv1.Deployment](e)
	r := &rollout{entry: e, d: d, now: now, desired: int64(*d.Spec.Replicas), revision: d.Annotations[revisionKey], status: *d.Status.DeepCopy()}
	if limits := d.Spec.Strategy.RollingUpdate; limits != nil && r.rolling() {
		// Validation has refused what is neither a number nor a percentage.
		surge, _ := intstr.GetScaledValueFromIntOrPercent(limits.MaxSurge, int(r.desired), true)
		unavailable, _ := intstr.GetScaledValueFromIntOrPercent(limits.MaxUnavailable, int(r.desired), false)
		if surge == 0 && unavailable == 0 {
			unavailable = 1
		}
		r.surge, r.unavailable = min(max(int64(surge), 0), math.MaxInt32-r.desired), min(int64(unavailable), r.desired)
	}
	for _, s := range sets {
		r.old = append(r.old, readSet(s))
	}
	slices.SortFunc(r.old, byAge)
	if i := slices.IndexFunc(r.old, func(s *set) bool { return sameTemplate(s.entry, e) }); i >= 0 {
		r.current = r.old[i]
		r.old = slices.Delete(r.old, i, i+1)
	}
	return r
}

func (r *rollout) rolling() bool {
	return r.d.Spec.Strategy.Type == appsv1.RollingUpdateDeploymentStrategyType
}

// all returns the old sets and the current one.
func (r *rollout) all() []*set {
	if r.current == nil {
		return r.old
	}
	return append(slices.Clip(r.old), r.current)
}

// step takes the rollout as far as it can go now. Running counts the unfinished Pods by the UID of their set.
func (r *rollout) step(running map[string]int) {
	if r.entry.Terminating() {
		r.count()
		return
	}
	r.notePause()
	if r.current != nil {
		r.refreshCurrent()
	}
	if r.d.Spec.Paused || r.resized() {
		r.resize()
		if r.d.Spec.Paused {
			r.expireHistory()
		}
		r.count()
		return
	}
	if r.rolling() {
		r.roll()
	} else {
		r.recreate(running)
	}
	r.count()
	r.noteProgress()
	r.noteFailure()
	if r.complete() {
		r.expireHistory()
	}
}

// refreshCurrent gives the current set the Deployment's annotations and the latest revision.
func (r *rollout) refreshCurrent() {
	for key, value := range r.d.Annotations {
		if passedOn(key) {
			r.current.annotations[key] = value
		}
	}
	var latest int64
	for _, s := range r.old {
		latest = max(latest, s.revision())
	}
	r.current.raiseRevision(latest + 1)
	r.current.minReadySeconds = r.d.Spec.MinReadySeconds
	r.revision = r.current.annotations[revisionKey]
	switch {
	case !r.hasDeadline():
	case r.current.entry == nil:
		r.setCondition(appsv1.DeploymentProgressing, corev1.ConditionTrue, "NewReplicaSetCreated", fmt.Sprintf("Created new replica set %q", r.current.name))
	case r.condition(appsv1.DeploymentProgressing) == nil:
		r.setCondition(appsv1.DeploymentProgressing, corev1.ConditionTrue, "FoundNewReplicaSet", fmt.Sprintf("Found new replica set %q", r.current.name))
	}
}

func (r *rollout) hash() string {
	return workload.TemplateHash(templateText(r.entry), ptr.Deref(r.d.Status.CollisionCount, 0))
}

// ensureCurrent adds an empty set with the Deployment's template, if there is none.
func (r *rollout) ensureCurrent() {
	if r.current == nil {
		r.current = &set{stored: &appsv1.ReplicaSet{}, name: workload.HashedName(r.d.Name, r.hash()), annotations: map[string]string{}}
		r.refreshCurrent()
		r.noteSize(r.current)
	}
}

func (r *rollout) scale(s *set, replicas int64) {
	if s.replicas != replicas {
		s.replicas = replicas
		r.noteSize(s)
	}
}

// noteSize writes on a set how large the Deployment is, so that a later plan can tell that it has been scaled.
func (r *rollout) noteSize(s *set) {
	s.annotations[desiredKey], s.annotations[maxKey] = strconv.FormatInt(r.desired, 10), strconv.FormatInt(r.desired+r.surge, 10)
}

// roll is the strategy RollingUpdate. It grows the current set into the surge or, if there is no room, shrinks the old ones.
func (r *rollout) roll() {
	r.ensureCurrent()
	room := max(0, r.desired+r.surge-sum(r.all(), replicas))
	before := r.current.replicas
	r.scale(r.current, min(r.desired, before+room))
	if r.current.replicas != before && r.current.entry != nil {
		return
	}

	// Old Pods that are not available go first. They count as if they were, so that a new template that fails too does not replace them all.
	needed := r.desired - r.unavailable
	spare := sum(r.old, replicas) + r.current.available() - needed
	for _, s := range r.old {
		n := max(0, min(spare, s.replicas-s.available()))
		r.scale(s, s.replicas-n)
		spare -= n
	}
	spare = sum(r.all(), (*set).available) - needed
	for _, s := range r.old {
		n := max(0, min(spare, s.replicas))
		r.scale(s, s.replicas-n)
		spare -= n
	}
}

// recreate is the strategy Recreate. The current set gets its Pods once the last old one has ended.
func (r *rollout) recreate(running map[string]int) {
	waiting := false
	for _, s := range r.old {
		r.scale(s, 0)
		waiting = waiting || !s.empty() || running[s.entry.UID()] > 0
	}
	if !waiting {
		r.ensureCurrent()
		r.scale(r.current, r.desired)
	}
}

// expireHistory marks the empty old sets that are beyond the Deployment's limit, from the lowest revision.
func (r *rollout) expireHistory() {
	history := slices.DeleteFunc(slices.Clone(r.old), func(s *set) bool { return s.entry.Terminating() })
	slices.SortStableFunc(history, func(a, b *set) int { return cmp.Compare(a.revision(), b.revision()) })
	limit := int(ptr.Deref(r.d.Spec.RevisionHistoryLimit, math.MaxInt32))
	for _, s := range history[:max(0, len(history)-limit)] {
		s.expired = s.empty() && s.replicas == 0
	}
}
