package scheduler

import (
	"container/list"
	"crypto/sha256"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/storage"
)

// A topic is news that waiting Pods listen for.
type topic struct {
	news news
	// about names a node, a claim, a volume, a census or a rule. Empty means any.
	about string
}

type news int

const (
	nodeChanged news = iota
	roomFreed
	podCame
	podLeft
	claimChanged
	volumeChanged
	classChanged
)

func claimTopic(key storage.Key) topic { return topic{claimChanged, key.Namespace + "/" + key.Name} }

// A group is Pods that fit nowhere and are alike, so that what holds for the first holds for all.
// Only the first is tried when there is news. If it leaves the group, the next is tried.
type group struct {
	shape   string
	members list.List // of *pod, the oldest first
	// message is that of all members, or empty if they differ.
	message string

	topics  map[topic]bool
	causes  cause
	lacking []corev1.ResourceName

	// Since the first was last tried, either there was news that calls for an attempt, or room came free on some nodes.
	woken bool
	freed []*node
}

func (g *group) first() *pod { return g.members.Front().Value.(*pod) }

// shape returns a digest of all that decides whether the Pod fits on a node.
func (a *attempt) shape() string {
	p := a.pod
	spec := corev1.PodSpec{
		NodeSelector: p.Spec.NodeSelector, Affinity: p.Spec.Affinity, Tolerations: p.Spec.Tolerations, Priority: p.Spec.Priority,
		PreemptionPolicy: p.Spec.PreemptionPolicy, TopologySpreadConstraints: p.Spec.TopologySpreadConstraints,
	}
	if p.nominated != nil || len(p.claims) > 0 {
		return p.Namespace + "/" + p.Name
	}
	// Its labels matter only through the selectors that they meet.
	var selectors []string
	for _, r := range a.remedies {
		selectors = append(selectors, r.topic.about)
	}
	slices.Sort(selectors)
	for _, h := range a.hardSpreads {
		selectors = append(selectors, fmt.Sprint(h.self))
	}
	encoded, _ := spec.Marshal() // it cannot fail
	digest := sha256.Sum256(fmt.Appendf(encoded, "%v %v %q %t", p.requests, p.ports, selectors, a.leads))
	return string(digest[:])
}

// park has the Pod of a failed attempt wait.
func (s *scheduler) park(a *attempt, message string) {
	p, shape := a.pod, a.shape()
	g := s.groups[shape]
	if g == nil {
		g = &group{shape: shape, message: message, topics: map[topic]bool{}}
		s.groups[shape] = g
	}
	p.message = message
	if p.group != g {
		s.leaveGroup(p, true)
		p.group, p.member = g, g.members.PushBack(p)
		if g.message != message {
			g.message = ""
		}
	} else if g.message != message {
		g.message = message
		for m := g.members.Front(); m != nil; m = m.Next() {
			m.Value.(*pod).message = message
			s.queue.Add(m.Value.(*pod).entry.Key)
		}
	}
	g.causes |= a.causes
	for _, need := range a.needs {
		if need.lacking && !slices.Contains(g.lacking, need.name) {
			g.lacking = append(g.lacking, need.name)
		}
	}
	for _, t := range a.news() {
		g.topics[t] = true
		s.topics.Add(t, g)
	}
}

// news returns what could change the outcome of a failed attempt.
func (a *attempt) news() (topics []topic) {
	for _, r := range a.remedies {
		if a.obstacle != "" || r.cause&a.causes != 0 {
			topics = append(topics, r.topic)
		}
	}
	if a.obstacle != "" && len(a.ring) > 0 {
		return topics
	}
	names := a.pinned
	if names == nil || len(a.ring) == 0 || a.causes&(skew|podAffinity) != 0 {
		names = []string{""}
	}
	for _, name := range names {
		topics = append(topics, topic{nodeChanged, name})
		if a.causes&(room|hostPorts) != 0 {
			topics = append(topics, topic{roomFreed, name})
		}
	}
	return topics
}

// leaveGroup takes a Pod out of its group, if it has one. If it was the Pod's turn, that passes to the next.
func (s *scheduler) leaveGroup(p *pod, itsTurn bool) {
	g := p.group
	if g == nil {
		return
	}
	g.members.Remove(p.member)
	p.group, p.member, p.message = nil, nil, ""
	if g.members.Len() == 0 {
		delete(s.groups, g.shape)
		for t := range g.topics {
			s.topics.Remove(t, g)
		}
	} else if itsTurn {
		s.wake(g)
	}
}

func (s *scheduler) wake(g *group) {
	g.woken = true
	s.activate(g.first())
}

func (s *scheduler) announce(t topic) {
	for g := range s.topics[t] {
		s.wake(g)
	}
}

// announceDeparture tells of a Pod that has left a node, or no longer has room kept on it.
func (s *scheduler) announceDeparture(p *pod, n *node) {
	if len(s.groups) == 0 {
		return
	}
	for _, name := range [...]string{"", n.name} {
		for g := range s.topics[topic{roomFreed, name}] {
			if first := g.first(); g.mayUse(first, n) {
				g.freed = append(g.freed, n)
				s.activate(first)
			}
		}
	}
	for c := range s.censusesOf(p.Pod) {
		s.announce(topic{podLeft, c.id})
	}
	for _, r := range p.rules {
		s.announce(topic{podLeft, r.id})
	}
	for _, claim := range p.claims {
		s.announce(claimTopic(claim))
	}
}

// mayUse reports whether a node has something that the group has lacked, or could get it by preemption.
func (g *group) mayUse(p *pod, n *node) bool {
	return n.Node != nil && (n.hasPodBelow(p.priority) || g.causes&hostPorts != 0 && !n.portsTaken(p) ||
		slices.ContainsFunc(g.lacking, func(name corev1.ResourceName) bool { return !n.lacks(name, p) }))
}

// worthTrying takes the group's news. It reports false if that was only room which others have taken meanwhile.
func (g *group) worthTrying(p *pod) bool {
	worth := g.woken || slices.ContainsFunc(g.freed, func(n *node) bool { return g.mayUse(p, n) })
	g.woken, g.freed = false, nil
	return worth
}

// A nodeChange has no before for a new Node, and no after for a deleted one.
type nodeChange struct {
	before, after *corev1.Node
	// reshaped is whether it is in other domains than before, and resized whether it has other room.
	reshaped, resized bool
}

func (s *scheduler) announceNode(name string, c nodeChange) {
	if !c.reshaped && !c.resized && c.before.Spec.Unschedulable == c.after.Spec.Unschedulable &&
		slices.EqualFunc(c.before.Spec.Taints, c.after.Spec.Taints, sameTaint) {
		return
	}
	for _, about := range [...]string{"", name} {
		for g := range s.topics[topic{nodeChanged, about}] {
			if c.mayHelp(g) {
				s.wake(g)
			}
		}
	}
}

func sameTaint(a, b corev1.Taint) bool {
	return a.Key == b.Key && a.Value == b.Value && a.Effect == b.Effect
}

func (c nodeChange) mayHelp(g *group) bool {
	switch {
	case g.causes&skew != 0, g.causes&podAffinity != 0 && c.reshaped:
		return true
	case c.after == nil:
		return false
	case g.causes == 0, g.causes&room != 0 && c.resized, g.causes&volumes != 0 && c.reshaped:
		return true
	}
	// The removal of a node's last barrier counts even if the attempt did not meet that barrier.
	p := g.first()
	before, after := ^cause(0), barriers(p, c.after)
	if c.before != nil {
		before = barriers(p, c.before)
	}
	return before&^after&g.causes != 0 || before != 0 && after == 0
}

// barriers returns the causes that keep a Pod off a node whatever other Pods do.
func barriers(p *pod, n *corev1.Node) (c cause) {
	if cordoned(p, n) {
		c |= cordon
	}
	if repelled(p, n) {
		c |= taints
	}
	if !workload.MatchesNode(&p.Spec, n) {
		c |= nodeAffinity
	}
	return c
}
