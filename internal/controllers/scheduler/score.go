package scheduler

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
)

// topScore is the most that one measure gives a node.
const topScore = 100

// best returns the node with the highest score, or nil if there are none. Where kube-scheduler
// draws lots, it takes the node with the fewest Pods, and then the first.
func (a *attempt) best(nodes []*node) *node {
	switch len(nodes) {
	case 0:
		return nil
	case 1:
		return nodes[0]
	}
	totals, scores := make([]int64, len(nodes)), make([]int64, len(nodes))
	for _, measure := range [...]struct {
		weight int64
		score  func(nodes []*node, scores []int64)
	}{{3, a.scoreTaints}, {2, a.scoreNodeAffinity}, {2, a.scoreSpreads}, {2, a.scoreAffinities}, {1, a.scoreRoom}, {1, a.scoreBalance}} {
		clear(scores)
		measure.score(nodes, scores)
		for i, score := range scores {
			totals[i] += measure.weight * score
		}
	}
	best := 0
	for i, total := range totals {
		if total > totals[best] || total == totals[best] && nodes[i].count < nodes[best].count {
			best = i
		}
	}
	return nodes[best]
}

// hasPreferences reports whether the Pod prefers nodes that a sample could miss.
func (a *attempt) hasPreferences() bool {
	return len(a.preferredNodes()) > 0 || slices.ContainsFunc(a.pod.rules, func(r *rule) bool { return !r.required && r.weight > 0 })
}

func (a *attempt) preferredNodes() []corev1.PreferredSchedulingTerm {
	if affinity := a.pod.Spec.Affinity; affinity != nil && affinity.NodeAffinity != nil {
		return affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution
	}
	return nil
}

// stretch scales scores so that the highest is the top score, unless all are zero.
func stretch(scores []int64) {
	if highest := slices.Max(scores); highest > 0 {
		for i := range scores {
			scores[i] = scores[i] * topScore / highest
		}
	}
}

func (a *attempt) scoreTaints(nodes []*node, scores []int64) {
	for i, n := range nodes {
		if !n.choosy {
			continue
		}
		for _, taint := range n.Spec.Taints {
			if taint.Effect == corev1.TaintEffectPreferNoSchedule && workload.Toleration(a.pod.Spec.Tolerations, taint) == nil {
				scores[i]++
			}
		}
	}
	stretch(scores)
	for i := range scores {
		scores[i] = topScore - scores[i]
	}
}

func (a *attempt) scoreNodeAffinity(nodes []*node, scores []int64) {
	for _, term := range a.preferredNodes() {
		for i, n := range nodes {
			if workload.MeetsTerm(term.Preference, n.Node) {
				scores[i] += int64(term.Weight)
			}
		}
	}
	stretch(scores)
}

// scoreRoom gives a node the mean of the percentages of its CPU and its memory that would stay free.
func (a *attempt) scoreRoom(nodes []*node, scores []int64) {
	free := func(used, all int64) int64 { return max(0, all-used) * topScore / max(1, all) }
	for i, n := range nodes {
		scores[i] = (free(n.usedCPU+a.pod.cpu, n.cpu) + free(n.usedMemory+a.pod.memory, n.memory)) / 2
	}
}

// scoreBalance favours the nodes on which equal shares of CPU and of memory would be requested.
func (a *attempt) scoreBalance(nodes []*node, scores []int64) {
	cpu, memory := a.pod.requests[corev1.ResourceCPU], a.pod.requests[corev1.ResourceMemory]
	if cpu == 0 && memory == 0 {
		return
	}
	share := func(used, all int64) float64 { return min(1, float64(used)/float64(max(1, all))) }
	for i, n := range nodes {
		gap := share(n.requested[corev1.ResourceCPU]+cpu, n.cpu) - share(n.requested[corev1.ResourceMemory]+memory, n.memory)
		scores[i] = int64((1 - math.Abs(gap)/2) * topScore)
	}
}
