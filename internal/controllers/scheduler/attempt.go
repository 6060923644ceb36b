package scheduler

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// sample is how many nodes with room are enough to choose among, unless a Pod has preferences.
const sample = 100

// A cause is a set of the checks that a node can fail.
type cause int

const (
	cordon cause = 1 << iota
	taints
	nodeAffinity
	hostPorts
	room
	claimInUse
	volumes
	skew
	podAffinity
)

// A verdict says which check a node has failed. It is zero if the Pod fits.
type verdict struct {
	cause cause
	// final is whether the node would fail even without any Pods.
	final bool
}

const final, curable = true, false

// An attempt is one search for a Pod's node.
type attempt struct {
	*scheduler
	snapshot *store.Snapshot
	pod      *pod

	// pinned are the only nodes that the Pod's affinity allows by name, or nil.
	pinned []string
	// obstacle is a reason that holds for every node.
	obstacle string
	needs    []need
	claims   claimNeeds
	affinities
	hardSpreads []hardSpread
	softSpreads []spread

	// reasons are those of the latest verdict.
	reasons []string
	// The rest is what the search has found. Hopeful nodes might do without some of their Pods.
	refusals map[string]int
	causes   cause
	hopeful  []*node
	remedies []remedy
}

// A need is a resource that the Pod requests.
type need struct {
	name   corev1.ResourceName
	reason string
	// lacking is whether a node has had too little of it.
	lacking bool
}

// A remedy is news that may remove a cause.
type remedy struct {
	cause cause
	topic topic
}

func (s *scheduler) newAttempt(snapshot *store.Snapshot, p *pod) *attempt {
	s.tidyCensuses()
	a := &attempt{scheduler: s, snapshot: snapshot, pod: p, refusals: map[string]int{}}
	a.needs = append(a.needs, need{name: corev1.ResourcePods, reason: "Too many pods"})
	for name, amount := range p.requests {
		if amount > 0 {
			a.needs = append(a.needs, need{name: name, reason: "Insufficient " + string(name)})
		}
	}
	if a.pinned = pinnedNodes(p.Pod); a.pinned != nil && len(a.pinned) == 0 {
		a.obstacle = "pod affinity terms conflict"
	} else {
		a.obstacle = a.prepareClaims()
	}
	if a.obstacle == "" {
		a.prepareSpreads()
		a.prepareAffinities()
	}
	return a
}

// pinnedNodes returns the names that a Pod's node must have one of, as a DaemonSet's Pod does. It returns nil if any will do.
func pinnedNodes(pod *corev1.Pod) []string {
	affinity := workload.RequiredNodeAffinity(&pod.Spec)
	if affinity == nil {
		return nil
	}
	all := []string{}
	for _, term := range affinity.NodeSelectorTerms {
		var names []string
		for _, r := range term.MatchFields {
			if r.Operator == corev1.NodeSelectorOpIn {
				names = append(names, r.Values...) // validation allows one value
			}
		}
		switch names = slices.Compact(names); len(names) {
		case 0:
			return nil
		case 1:
			all = append(all, names[0])
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (a *attempt) listen(c cause, topics ...topic) {
	for _, t := range topics {
		a.remedies = append(a.remedies, remedy{c, t})
	}
}

// choose returns the best node for the Pod, or nil.
func (a *attempt) choose() *node {
	if a.obstacle != "" {
		return nil
	}
	if n := a.pod.nominated; n != nil && n.Node != nil && a.check(n).cause == 0 {
		return n
	}
	nodes, first, enough := a.ring, a.next, sample
	if a.pinned != nil {
		nodes = nil
		for _, name := range a.pinned {
			if n := a.nodes[name]; n != nil && n.Node != nil {
				nodes = append(nodes, n)
			}
		}
		add(a.refusals, "node(s) didn't satisfy plugin(s) [NodeAffinity]", len(a.ring)-len(nodes))
	}
	if len(nodes) <= sample || a.hasPreferences() {
		first, enough = 0, len(nodes)
	}
	fitting := make([]*node, 0, enough)
	for i := range nodes {
		n := nodes[(first+i)%len(nodes)]
		if v := a.check(n); v.cause != 0 {
			a.note(n, v)
		} else if fitting = append(fitting, n); len(fitting) == enough {
			a.next = (a.next + i + 1) % len(a.ring)
			break
		}
	}
	return a.best(fitting)
}

func (a *attempt) note(n *node, v verdict) {
	a.causes |= v.cause
	for _, reason := range a.reasons {
		a.refusals[reason]++
	}
	if !v.final {
		a.hopeful = append(a.hopeful, n)
	}
}

// check judges a node both with and without the Pods that have been nominated for it and must not lose their room.
func (a *attempt) check(n *node) verdict {
	var expected []*pod
	for p := range n.nominees {
		if p != a.pod && p.priority >= a.pod.priority {
			expected = append(expected, p)
		}
	}
	if expected != nil {
		a.countAll(expected, n, 1)
		v := a.checkAsItIs(n)
		a.countAll(expected, n, -1)
		if v.cause != 0 {
			return v
		}
	}
	return a.checkAsItIs(n)
}

func (s *scheduler) countAll(pods []*pod, n *node, sign int) {
	for _, p := range pods {
		s.count(p, n, sign)
	}
}

// checkAsItIs stops at the first check that fails. Their order decides which reason a node is counted under.
func (a *attempt) checkAsItIs(n *node) verdict {
	if n.choosy && cordoned(a.pod, n.Node) {
		return a.refuse(cordon, final, "node(s) were unschedulable")
	}
	if n.choosy && repelled(a.pod, n.Node) {
		return a.refuse(taints, final, "node(s) had untolerated taint(s)")
	}
	if !workload.MatchesNode(&a.pod.Spec, n.Node) {
		return a.refuse(nodeAffinity, final, "node(s) didn't match Pod's node affinity/selector")
	}
	if n.portsTaken(a.pod) {
		return a.refuse(hostPorts, curable, "node(s) didn't have free ports for the requested pod ports")
	}
	if v := a.checkRoom(n); v.cause != 0 {
		return v
	}
	if v := a.checkClaims(n); v.cause != 0 {
		return v
	}
	if v := a.checkSpreads(n); v.cause != 0 {
		return v
	}
	return a.checkAffinities(n)
}

func (a *attempt) refuse(c cause, final bool, reasons ...string) verdict {
	a.reasons = append(a.reasons[:0], reasons...)
	return verdict{c, final}
}

func cordoned(p *pod, n *corev1.Node) bool {
	return n.Spec.Unschedulable &&
		workload.Toleration(p.Spec.Tolerations, corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}) == nil
}

func repelled(p *pod, n *corev1.Node) bool {
	return workload.UntoleratedTaint(p.Spec.Tolerations, n.Spec.Taints, corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute) != nil
}

func (a *attempt) checkRoom(n *node) (v verdict) {
	a.reasons = a.reasons[:0]
	for i := range a.needs {
		if need := &a.needs[i]; n.lacks(need.name, a.pod) {
			need.lacking, a.reasons = true, append(a.reasons, need.reason)
			v = verdict{room, v.final || a.pod.requests[need.name] > n.allocatable[need.name]}
		}
	}
	return v
}

// explain returns the message for a Pod that fits nowhere, given what came of preemption.
func (a *attempt) explain(preemption string) string {
	if len(a.ring) == 0 {
		return "no nodes available to schedule pods"
	}
	// "not found" and "no new claims to deallocate" are what kube-scheduler's plugin for devices adds.
	if a.obstacle != "" {
		return fmt.Sprintf("0/%d nodes are available: %s. not found", len(a.ring), a.obstacle)
	}
	message := a.summary(a.refusals)
	if preemption != "" {
		message += " no new claims to deallocate, preemption: " + preemption
	}
	return message
}

func (a *attempt) summary(refusals map[string]int) string {
	var parts []string
	for reason, count := range refusals {
		parts = append(parts, fmt.Sprint(count, " ", reason))
	}
	slices.Sort(parts)
	return fmt.Sprintf("0/%d nodes are available: %s.", len(a.ring), strings.Join(parts, ", "))
}
