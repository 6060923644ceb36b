package daemonset

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
)

// generationLabel says of a Pod how many templates its set had had when it was made.
const generationLabel = "pod-template-generation"

// tolerationsOf returns a template's tolerations, with those that keep a daemon on a node in trouble.
func tolerationsOf(spec *corev1.PodSpec) []corev1.Toleration {
	all := slices.Clone(spec.Tolerations)
	add := func(effect corev1.TaintEffect, keys ...string) {
		for _, key := range keys {
			t := corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: effect}
			if i := slices.IndexFunc(all, func(own corev1.Toleration) bool { return own.MatchToleration(&t) }); i >= 0 {
				all[i] = t
			} else {
				all = append(all, t)
			}
		}
	}
	add(corev1.TaintEffectNoExecute, corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable)
	add(corev1.TaintEffectNoSchedule, corev1.TaintNodeDiskPressure, corev1.TaintNodeMemoryPressure, corev1.TaintNodePIDPressure, corev1.TaintNodeUnschedulable)
	if spec.HostNetwork {
		add(corev1.TaintEffectNoSchedule, corev1.TaintNodeNetworkUnavailable)
	}
	return all
}

// suits reports whether a node is to get a Pod, and whether it may keep one that it has.
func suits(spec *corev1.PodSpec, tolerations []corev1.Toleration, node *corev1.Node) (wanted, allowed bool) {
	allowed = (spec.NodeName == "" || spec.NodeName == node.Name) && workload.MatchesNode(spec, node) &&
		workload.UntoleratedTaint(tolerations, node.Spec.Taints, corev1.TaintEffectNoExecute) == nil
	return allowed && workload.UntoleratedTaint(tolerations, node.Spec.Taints, corev1.TaintEffectNoSchedule) == nil, allowed
}

// newPod returns a Pod that the scheduler can put on one node only.
func (p *plan) newPod(node string) kind.Object {
	pod := workload.NewPod(p.entry, workload.Field(p.entry, "spec", "template"))
	jsonx.Set(pod, p.hash, "metadata", "labels", appsv1.DefaultDaemonSetUniqueLabelKey)
	if generation := p.set.Annotations[appsv1.DeprecatedTemplateGeneration]; generation != "" {
		jsonx.Set(pod, generation, "metadata", "labels", generationLabel)
	}
	jsonx.Set(pod, workload.JSON(p.tolerations), "spec", "tolerations")
	only := corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
		MatchFields: []corev1.NodeSelectorRequirement{{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{node}}},
	}}}
	jsonx.Set(pod, workload.JSON(only), "spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")
	return pod
}

// nodeOf returns the node that a Pod is on or is meant for, or "".
func nodeOf(pod *corev1.Pod) string {
	required := workload.RequiredNodeAffinity(&pod.Spec)
	if pod.Spec.NodeName != "" || required == nil {
		return pod.Spec.NodeName
	}
	for _, term := range required.NodeSelectorTerms {
		for _, field := range term.MatchFields {
			if field.Operator == corev1.NodeSelectorOpIn && len(field.Values) == 1 {
				return field.Values[0]
			}
		}
	}
	return ""
}

// updated reports whether a Pod was made from the set's present template.
func (p *plan) updated(pod *corev1.Pod) bool {
	generation := p.set.Annotations[appsv1.DeprecatedTemplateGeneration]
	return p.hash != "" && pod.Labels[appsv1.DefaultDaemonSetUniqueLabelKey] == p.hash || generation != "" && pod.Labels[generationLabel] == generation
}
