package nodelifecycle

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/kubelet"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// A derived taint is one that a node has if and only if its state calls for it.
type derived struct {
	key    string
	effect corev1.TaintEffect
	wanted bool
}

func (c *controller) derivedTaints(node *corev1.Node) []derived {
	has := func(t corev1.NodeConditionType) bool {
		condition := kubelet.Condition(&node.Status, t)
		return condition != nil && condition.Status == corev1.ConditionTrue
	}
	notReady, unknown := readiness(node) == corev1.ConditionFalse, readiness(node) == corev1.ConditionUnknown
	return []derived{
		{corev1.TaintNodeNotReady, corev1.TaintEffectNoSchedule, notReady},
		{corev1.TaintNodeUnreachable, corev1.TaintEffectNoSchedule, unknown},
		{corev1.TaintNodeMemoryPressure, corev1.TaintEffectNoSchedule, has(corev1.NodeMemoryPressure)},
		{corev1.TaintNodeDiskPressure, corev1.TaintEffectNoSchedule, has(corev1.NodeDiskPressure)},
		{corev1.TaintNodePIDPressure, corev1.TaintEffectNoSchedule, has(corev1.NodePIDPressure)},
		{corev1.TaintNodeNetworkUnavailable, corev1.TaintEffectNoSchedule, has(corev1.NodeNetworkUnavailable)},
		{corev1.TaintNodeUnschedulable, corev1.TaintEffectNoSchedule, node.Spec.Unschedulable},
		{corev1.TaintNodeNotReady, corev1.TaintEffectNoExecute, notReady && !c.outage()},
		{corev1.TaintNodeUnreachable, corev1.TaintEffectNoExecute, unknown && !c.outage()},
	}
}

// planTaints adds and removes the derived taints, and leaves all others as they are.
func (c *controller) planTaints(e *store.Entry, node *corev1.Node) control.Action {
	taints, changed := slices.Clone(node.Spec.Taints), false
	for _, d := range c.derivedTaints(node) {
		i := slices.IndexFunc(taints, func(t corev1.Taint) bool { return t.Key == d.key && t.Effect == d.effect })
		switch {
		case d.wanted && i < 0:
			taints, changed = append(taints, corev1.Taint{Key: d.key, Effect: d.effect, TimeAdded: new(c.Now())}), true
		case !d.wanted && i >= 0:
			taints, changed = slices.Delete(taints, i, i+1), true
		}
	}
	if !changed {
		return nil
	}
	return c.Edit(e, func(object kind.Object) { jsonx.Set(object, workload.JSON(taints), "spec", "taints") })
}
