// Package disruption keeps the status of PodDisruptionBudgets, by which evictions are judged.
package disruption

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// deletionTimeout is how long after a disruption has begun its Pod is expected to be deleted.
const deletionTimeout = 2 * time.Minute

// Part brings the controller.
func Part() part.Part {
	return part.Part{Controllers: []part.Controller{{Name: "disruption", New: func(env control.Env) control.Controller {
		identity := workload.Account("disruption-controller")
		identity.Component = "controllermanager"
		return &controller{Actor: workload.NewActor(env, identity)}
	}}}}
}

type controller struct {
	workload.Actor
	pods workload.Selected
	// scales has, for each budget, the replicas that its last plan read, by the owners' UIDs.
	scales map[storage.Key]map[string]int64
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	c.pods, c.scales = workload.Selected{}, map[storage.Key]map[string]int64{}
	q.AddAll(s, workload.Budgets)
	for pod := range s.Range(workload.Pods, "", storage.Key{}) {
		if targeted(pod) != nil {
			q.Add(pod.Key)
		}
	}
}

func (c *controller) Observe(change store.Change, q *control.Queue) {
	switch key := control.KeyOf(change); key.Resource {
	case workload.Events:
	case workload.Budgets:
		q.Add(key)
	case workload.Pods:
		c.pods.Observe(change, func(budget storage.Key, before, after *store.Entry) {
			if before == nil || after == nil || standingOf(before) != standingOf(after) {
				q.Add(budget)
			}
		})
		if targeted(change.Before) != nil || targeted(change.After) != nil {
			q.Add(key)
		}
	default:
		if len(c.scales) == 0 || change.Before == nil || change.After != nil && workload.Generation(change.Before) == workload.Generation(change.After) {
			return
		}
		for budget := range q.Snapshot().Range(workload.Budgets, key.Namespace, storage.Key{}) {
			if _, counted := c.scales[budget.Key][change.Before.UID()]; counted {
				q.Add(budget.Key)
			}
		}
	}
}

// A standing is all that a budget's status takes from a Pod.
type standing struct {
	ready, terminating bool
	owner              string
}

func standingOf(pod *store.Entry) standing {
	return standing{workload.Ready(workload.Pod(pod)), pod.Terminating(), workload.ControllerOf(pod).UID}
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	q.Cancel(key)
	e := s.Get(key)
	if key.Resource == workload.Pods {
		return c.planTarget(e, q)
	}
	delete(c.scales, key)
	if e == nil {
		c.pods.Forget(key)
		return nil
	}
	budget := workload.Read[policyv1.PodDisruptionBudget](e)
	selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
	if err != nil {
		selector = labels.Nothing()
	}
	pods, next := c.pods.Of(s, key, selector), budget.Status.DeepCopy()
	condition := metav1.Condition{Type: policyv1.DisruptionAllowedCondition, Status: metav1.ConditionFalse, LastTransitionTime: c.Now()}
	var notices []control.Action
	if len(pods) == 0 {
		notices = append(notices, c.Recording(e, workload.Event{Reason: "NoPods", Message: "No matching pods found"}))
	}
	next.DisruptionsAllowed = 0
	if err := c.expect(s, e, pods, next); err != nil {
		condition.Reason, condition.Message = policyv1.SyncFailedReason, err.Error()
		notices = append(notices, c.Recording(e, workload.Event{
			Warning: true, Reason: "CalculateExpectedPodCountFailed", Message: "Failed to calculate the number of expected pods: " + err.Error(),
		}))
	} else {
		notices = append(append(notices, c.warnOfUnmanaged(e, pods)), c.countHealthy(e, pods, next, q)...)
		next.ObservedGeneration, condition.Reason = budget.Generation, policyv1.InsufficientPodsReason
		if next.ExpectedPods > 0 && next.CurrentHealthy > next.DesiredHealthy {
			next.DisruptionsAllowed = next.CurrentHealthy - next.DesiredHealthy
			condition.Status, condition.Reason = metav1.ConditionTrue, policyv1.SufficientPodsReason
		}
	}
	condition.ObservedGeneration = next.ObservedGeneration
	meta.SetStatusCondition(&next.Conditions, condition)
	if equality.Semantic.DeepEqual(next, &budget.Status) {
		return nil
	}
	return workload.InOrder(c.SetStatus(e, next), workload.InOrder(notices...))
}

// needsScale reports whether a budget is relative to the replicas of its Pods' owners.
func needsScale(spec *policyv1.PodDisruptionBudgetSpec) bool {
	return spec.MaxUnavailable != nil || spec.MinAvailable != nil && spec.MinAvailable.Type == intstr.String
}

// expect sets how many Pods there should be, and how many of them must be healthy. After an error it has set neither.
func (c *controller) expect(s *store.Snapshot, e *store.Entry, pods []*store.Entry, next *policyv1.PodDisruptionBudgetStatus) (err error) {
	spec := &workload.Read[policyv1.PodDisruptionBudget](e).Spec
	var expected, desired int
	switch {
	case needsScale(spec):
		if expected, err = c.sumScales(s, e.Key, pods); err != nil {
			return err
		}
		if desired, err = intstr.GetScaledValueFromIntOrPercent(cmp.Or(spec.MaxUnavailable, spec.MinAvailable), expected, true); err != nil {
			return err
		}
		if spec.MaxUnavailable != nil {
			desired = max(expected-desired, 0)
		}
	case spec.MinAvailable != nil:
		expected, desired = len(pods), spec.MinAvailable.IntValue()
	}
	next.ExpectedPods, next.DesiredHealthy = int32(expected), int32(desired)
	return nil
}

func (c *controller) warnOfUnmanaged(e *store.Entry, pods []*store.Entry) control.Action {
	spec := &workload.Read[policyv1.PodDisruptionBudget](e).Spec
	if !needsScale(spec) || !slices.ContainsFunc(pods, func(pod *store.Entry) bool { return workload.ControllerOf(pod).UID == "" }) {
		return nil
	}
	return c.Recording(e, workload.Event{Warning: true, Reason: "UnmanagedPods", Message: fmt.Sprintf(
		"Pods selected by this PodDisruptionBudget (selector: %v) were found to be unmanaged. As a result, the status of the PDB cannot be calculated correctly, "+
			`which may result in undefined behavior. To account for these pods please set ".spec.minAvailable" field of the PDB to an integer value.`, spec.Selector)})
}

// countHealthy counts the ready Pods that are not about to go. It drops from the disrupted Pods
// those that have been deleted, and those that should have been, for which it returns Events.
func (c *controller) countHealthy(e *store.Entry, pods []*store.Entry, next *policyv1.PodDisruptionBudgetStatus, q *control.Queue) (notices []control.Action) {
	clock, evicted := workload.Availability{Now: c.Source.Now()}, next.DisruptedPods
	next.CurrentHealthy, next.DisruptedPods = 0, map[string]metav1.Time{}
	for _, pod := range pods {
		at, disrupted := evicted[pod.Key.Name]
		if pod.Terminating() {
			continue
		}
		overdue := disrupted && clock.Reached(at.Add(deletionTimeout))
		if disrupted && !overdue && !isReplacement(workload.Pod(pod), at) {
			next.DisruptedPods[pod.Key.Name] = at
			continue
		}
		if overdue {
			// The real controller gives the namespace in place of the budget's name.
			notices = append(notices, c.Recording(pod, workload.Event{
				Warning: true, Reason: "NotDeleted", Message: fmt.Sprintf("Pod was expected by PDB %[1]s/%[1]s to be deleted but it wasn't", e.Key.Namespace),
			}))
		}
		if workload.Ready(workload.Pod(pod)) {
			next.CurrentHealthy++
		}
	}
	c.PlanAt(q, e.Key, clock.Next)
	return notices
}

// isReplacement reports whether a Pod cannot be the one of its name that was evicted at a time: it is
// newer, or it is pending, and evicting such a Pod leaves no entry. A simulated StatefulSet can replace
// a Pod between two plans, and the entry would then hold up other evictions until it times out.
func isReplacement(pod *corev1.Pod, evictedAt metav1.Time) bool {
	return pod.Status.Phase == corev1.PodPending || pod.CreationTimestamp.After(evictedAt.Time)
}
