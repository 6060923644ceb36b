package scheduler

import (
	"cmp"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// An eviction is the Pods that would have to leave a node, the most important first.
type eviction struct {
	node    *node
	victims []*pod
	// violations counts the victims that a disruption budget protects.
	violations int
}

// preempt nominates the node on which the Pod fits at the least cost to Pods of lower priority, or says why there is none.
func (a *attempt) preempt() (why string) {
	p := a.pod
	if policy := p.Spec.PreemptionPolicy; policy != nil && *policy == corev1.PreemptNever {
		return "not eligible due to preemptionPolicy=Never."
	}
	if a.awaitsVictims() {
		return "not eligible due to a terminating pod on the nominated node."
	}
	refusals := map[string]int{}
	add(refusals, "Preemption is not helpful for scheduling", len(a.ring)-len(a.hopeful))
	var options []eviction
	harmless := false
	for _, n := range a.hopeful {
		e := a.evictionFrom(n)
		if e.victims == nil {
			for _, reason := range a.reasons {
				refusals[reason]++
			}
			continue
		}
		options, harmless = append(options, e), harmless || e.violations == 0
		if harmless && len(options) >= sample {
			break
		}
	}
	if options == nil {
		a.nominate(p, nil)
		return a.summary(refusals)
	}
	chosen := slices.MinFunc(options, compareEvictions)
	a.nominate(p, chosen.node)
	p.victims = nil
	for _, victim := range chosen.victims {
		p.victims = append(p.victims, victim.entry)
	}
	for other := range chosen.node.nominees {
		if other.priority < p.priority {
			a.nominate(other, nil)
			if other.group != nil {
				a.wake(other.group)
			}
		}
	}
	return ""
}

// awaitsVictims reports whether Pods are still making room on the Pod's nominated node.
func (a *attempt) awaitsVictims() bool {
	n := a.pod.nominated
	if n == nil || !slices.Contains(a.hopeful, n) {
		return false
	}
	for other := range n.pods {
		c := workload.PodCondition(other.Pod, corev1.DisruptionTarget)
		preempted := other.DeletionTimestamp != nil && c != nil && c.Status == corev1.ConditionTrue && c.Reason == corev1.PodReasonPreemptionByScheduler
		chosen := slices.ContainsFunc(a.pod.victims, func(e *store.Entry) bool { return e.UID() == string(other.UID) })
		if other.priority < a.pod.priority && (preempted || chosen) {
			return true
		}
	}
	return false
}

// evictionFrom takes all Pods of lower priority off a node, and gives back as many as leave
// room: first those that budgets protect. If there are no victims, the attempt has the reasons.
func (a *attempt) evictionFrom(n *node) eviction {
	e := eviction{node: n}
	if !n.hasPodBelow(a.pod.priority) {
		a.refuse(room, final, "No preemption victims found for incoming pod")
		return e
	}
	var lower []*pod
	for p := range n.pods {
		if p.priority < a.pod.priority {
			lower = append(lower, p)
		}
	}
	a.countAll(lower, n, -1)
	if v := a.check(n); v.cause != 0 {
		a.causes |= v.cause
		a.countAll(lower, n, 1)
		return e
	}
	slices.SortFunc(lower, compareImportance)
	protected, others := a.splitByBudgets(lower)
	for i, p := range slices.Concat(protected, others) {
		a.count(p, n, 1)
		if a.check(n).cause != 0 {
			a.count(p, n, -1)
			e.victims = append(e.victims, p)
			if i < len(protected) {
				e.violations++
			}
		}
	}
	a.countAll(e.victims, n, 1)
	slices.SortFunc(e.victims, compareImportance)
	return e
}

// splitByBudgets says which Pods would overdraw a disruption budget, if all were evicted in their order.
func (a *attempt) splitByBudgets(pods []*pod) (protected, others []*pod) {
	spent := map[storage.Key]int32{}
	for _, p := range pods {
		overdrawn := false
		for e := range a.snapshot.Range(workload.Budgets, p.Namespace, storage.Key{}) {
			budget := workload.Read[policyv1.PodDisruptionBudget](e)
			_, counted := budget.Status.DisruptedPods[p.Name]
			if selector := selectorOf(budget.Spec.Selector); !counted && !selector.Empty() && selector.Matches(labels.Set(p.Labels)) {
				spent[e.Key]++
				overdrawn = overdrawn || spent[e.Key] > budget.Status.DisruptionsAllowed
			}
		}
		if overdrawn {
			protected = append(protected, p)
		} else {
			others = append(others, p)
		}
	}
	return protected, others
}

// compareImportance puts higher priorities first, and then the Pods that have run longer.
func compareImportance(a, b *pod) int {
	return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.started(), b.started()), cmp.Compare(a.serial, b.serial))
}

func (p *pod) started() int64 {
	if p.Status.StartTime == nil {
		return math.MaxInt64
	}
	return p.Status.StartTime.Unix()
}

// compareEvictions puts the milder one first.
func compareEvictions(a, b eviction) int {
	return cmp.Or(
		cmp.Compare(a.violations, b.violations),
		cmp.Compare(a.victims[0].priority, b.victims[0].priority),
		cmp.Compare(a.harm(), b.harm()),
		cmp.Compare(len(a.victims), len(b.victims)),
		cmp.Compare(b.victims[0].started(), a.victims[0].started()),
	)
}

// harm is the sum of the victims' priorities, counted from the lowest that there can be.
func (e eviction) harm() (sum int64) {
	for _, p := range e.victims {
		sum += int64(p.priority) - math.MinInt32
	}
	return sum
}
