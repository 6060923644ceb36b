package scheduler

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
)

// A node is a Node with the sums of its Pods.
type node struct {
	name string
	// Node is nil if Pods name a node that does not exist.
	*corev1.Node
	allocatable workload.Amounts
	// These repeat what every Pod's attempt reads, because the Nodes of a large cluster do not fit in the processor's cache.
	cpu, memory, slots int64
	hostname, zone     labelValue
	// choosy says that it is cordoned or has taints.
	choosy bool

	// nominees is nil until there is one.
	pods, nominees map[*pod]bool
	// The sums may leave out or take in other Pods for a moment, while an attempt tries something out.
	count               int64
	requested           workload.Amounts
	usedCPU, usedMemory int64
	ports               map[corev1.ContainerPort]int
	priorities          map[int32]int
}

// A labelValue is the result of looking a label up.
type labelValue struct {
	value string
	ok    bool
}

// nodeNamed returns a node, whether or not it exists.
func (s *scheduler) nodeNamed(name string) *node {
	n := s.nodes[name]
	if n == nil {
		n = &node{
			name: name, pods: map[*pod]bool{},
			requested: workload.Amounts{}, ports: map[corev1.ContainerPort]int{}, priorities: map[int32]int{},
		}
		s.nodes[name] = n
	}
	return n
}

func (s *scheduler) dropIfUnused(n *node) {
	if n.Node == nil && len(n.pods)+len(n.nominees) == 0 {
		delete(s.nodes, n.name)
	}
}

// label returns one of a node's labels.
func (n *node) label(key string) (value string, ok bool) {
	switch {
	case n.Node == nil:
		return "", false
	case key == corev1.LabelHostname:
		return n.hostname.value, n.hostname.ok
	case key == corev1.LabelTopologyZone:
		return n.zone.value, n.zone.ok
	}
	value, ok = n.Labels[key]
	return value, ok
}

// set takes in a new state of the Node, or nil.
func (n *node) set(object *corev1.Node) {
	if n.Node = object; object != nil {
		n.hostname.value, n.hostname.ok = n.Labels[corev1.LabelHostname]
		n.zone.value, n.zone.ok = n.Labels[corev1.LabelTopologyZone]
		n.choosy = n.Spec.Unschedulable || len(n.Spec.Taints) > 0
	}
}

// compareNodes puts shorter names first, and so node-2 before node-10.
func compareNodes(a, b *node) int {
	return cmp.Or(cmp.Compare(len(a.name), len(b.name)), cmp.Compare(a.name, b.name))
}

func (s *scheduler) observeNode(name string, after *corev1.Node) {
	n := s.nodeNamed(name)
	change := nodeChange{before: n.Node, after: after, reshaped: n.Node == nil || after == nil || !maps.Equal(n.Labels, after.Labels)}
	if change.reshaped {
		// Its Pods move to other domains.
		for p := range n.pods {
			s.count(p, n, -1)
		}
	}
	n.set(after)
	if change.reshaped {
		for p := range n.pods {
			s.count(p, n, 1)
			if p.Spec.NodeName == "" {
				s.queue.Add(p.entry.Key)
			}
		}
	}
	i, listed := slices.BinarySearchFunc(s.ring, n, compareNodes)
	if after != nil {
		allocatable := workload.AmountsOf(after.Status.Allocatable)
		change.resized = !maps.Equal(n.allocatable, allocatable)
		n.allocatable, n.slots = allocatable, allocatable[corev1.ResourcePods]
		n.cpu, n.memory = allocatable[corev1.ResourceCPU], allocatable[corev1.ResourceMemory]
		if !listed {
			s.ring = slices.Insert(s.ring, i, n)
		}
	} else if listed {
		s.ring, n.allocatable = slices.Delete(s.ring, i, i+1), nil
	}
	s.announceNode(name, change)
	s.dropIfUnused(n)
}

// count adds a Pod to every sum, or with -1 takes it out. Nobody is told.
func (s *scheduler) count(p *pod, n *node, sign int) {
	factor := int64(sign)
	n.count, n.usedCPU, n.usedMemory = n.count+factor, n.usedCPU+factor*p.cpu, n.usedMemory+factor*p.memory
	n.requested.Add(p.requests, factor)
	add(n.priorities, p.priority, sign)
	for _, port := range p.ports {
		add(n.ports, port, sign)
	}
	for _, claim := range p.claims {
		add(s.claimUsers, claim, sign)
	}
	for _, r := range p.rules {
		r.holders.add(n, sign)
	}
	for c := range s.censusesOf(p.Pod) {
		c.add(n, sign)
	}
}

func (s *scheduler) place(p *pod, n *node) {
	p.node, n.pods[p] = n, true
	s.count(p, n, 1)
	for l := range workload.LabelsOf(p.Namespace, maps.All(p.Labels)) {
		s.placed.Add(l, p)
	}
	for c := range s.censusesOf(p.Pod) {
		s.announce(topic{podCame, c.id})
	}
}

func (s *scheduler) unplace(p *pod) {
	n := p.node
	p.node = nil
	delete(n.pods, p)
	s.count(p, n, -1)
	for l := range workload.LabelsOf(p.Namespace, maps.All(p.Labels)) {
		s.placed.Remove(l, p)
	}
	s.announceDeparture(p, n)
	s.dropIfUnused(n)
}

// recount changes a Pod that stays on its node, but that other selectors may select.
func (s *scheduler) recount(p *pod, after *corev1.Pod) {
	changed := map[*census]int{}
	for c := range s.censusesOf(p.Pod) {
		add(changed, c, -1)
	}
	for l := range workload.LabelsOf(p.Namespace, maps.All(p.Labels)) {
		s.placed.Remove(l, p)
	}
	p.Pod = after
	for c := range s.censusesOf(p.Pod) {
		add(changed, c, 1)
	}
	for l := range workload.LabelsOf(p.Namespace, maps.All(p.Labels)) {
		s.placed.Add(l, p)
	}
	for c, difference := range changed {
		c.add(p.node, difference)
		if difference > 0 {
			s.announce(topic{podCame, c.id})
		} else {
			s.announce(topic{podLeft, c.id})
		}
	}
}

// nominate keeps room on a node for a Pod, against Pods of no higher priority. A nil node ends that.
func (s *scheduler) nominate(p *pod, n *node) {
	old := p.nominated
	if old == n {
		return
	}
	p.nominated, p.victims = n, nil
	if n != nil {
		if n.nominees == nil {
			n.nominees = map[*pod]bool{}
		}
		n.nominees[p] = true
	}
	if old != nil {
		delete(old.nominees, p)
		s.announceDeparture(p, old)
		s.dropIfUnused(old)
	}
}

// hasPodBelow reports whether one of a node's Pods has a lower priority.
func (n *node) hasPodBelow(priority int32) bool {
	for other := range n.priorities {
		if other < priority {
			return true
		}
	}
	return false
}

// lacks reports whether a node has too little of one resource left for a Pod.
func (n *node) lacks(name corev1.ResourceName, p *pod) bool {
	if name == corev1.ResourcePods {
		return n.count >= n.slots
	}
	return p.requests[name] > n.allocatable[name]-n.requested[name]
}

// portsTaken reports whether one of a Pod's host ports is in use on a node.
func (n *node) portsTaken(p *pod) bool {
	for _, wanted := range p.ports {
		for taken := range n.ports {
			if workload.PortsClash(wanted, taken) {
				return true
			}
		}
	}
	return false
}
