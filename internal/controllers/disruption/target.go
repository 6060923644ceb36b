package disruption

import (
	"bytes"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// targeted returns the true condition DisruptionTarget of a Pod, which may be nil, whose deletion is still to come.
func targeted(e *store.Entry) *corev1.PodCondition {
	if e == nil || !bytes.Contains(e.Data, []byte(corev1.DisruptionTarget)) {
		return nil
	}
	pod := workload.Pod(e)
	condition := workload.PodCondition(pod, corev1.DisruptionTarget)
	if condition == nil || condition.Status != corev1.ConditionTrue || condition.Reason == corev1.PodReasonTerminationByKubelet || !workload.Active(pod) {
		return nil
	}
	return condition
}

// planTarget takes back the condition DisruptionTarget of a Pod that was not deleted after all.
func (c *controller) planTarget(pod *store.Entry, q *control.Queue) control.Action {
	condition := targeted(pod)
	if condition == nil {
		return nil
	}
	if stale := condition.LastTransitionTime.Add(deletionTimeout); stale.After(c.Source.Now()) {
		c.PlanAt(q, pod.Key, stale)
		return nil
	}
	return c.EditSubresource(pod, "status", func(object kind.Object) {
		conditions := jsonx.List(object, "status", "conditions")
		for i, old := range jsonx.Maps(object, "status", "conditions") {
			if old["type"] == string(corev1.DisruptionTarget) {
				conditions[i] = workload.JSON(&corev1.PodCondition{
					Type: corev1.DisruptionTarget, Status: corev1.ConditionFalse, LastTransitionTime: c.Now(), ObservedGeneration: workload.Generation(pod),
				})
			}
		}
	})
}
