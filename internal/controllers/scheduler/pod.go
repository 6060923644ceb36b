package scheduler

import (
	"cmp"
	"container/heap"
	"container/list"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// In scoring, a container that requests no CPU or no memory counts as if it requested this much.
const (
	assumedCPU    = 100
	assumedMemory = 200 << 20
)

// A pod is what the scheduler knows of a Pod.
type pod struct {
	*corev1.Pod
	entry    *store.Entry
	priority int32
	requests workload.Amounts
	// cpu and memory are the requests for scoring.
	cpu, memory int64
	ports       []corev1.ContainerPort
	claims      []storage.Key
	rules       []*rule

	// node is the one that it is bound to, or has been given.
	node *node
	// The rest is for a Pod that is not bound yet.
	serial       int64
	heapIndex    int // -1 unless it is active
	promises     []*promise
	bindingTried bool
	pause        time.Duration
	pausedUntil  time.Time

	group  *group
	member *list.Element
	// message says why it fits nowhere.
	message string
	// nominated is the node on which the victims are to make room for it.
	nominated *node
	victims   []*store.Entry
}

func (p *pod) nominatedName() string {
	if p.nominated == nil {
		return ""
	}
	return p.nominated.name
}

// learn adds a Pod to the state, and to its node if it is bound.
func (s *scheduler) learn(e *store.Entry) *pod {
	s.serial++
	p := &pod{Pod: workload.Pod(e), entry: e, requests: workload.Held(e), serial: s.serial, heapIndex: -1}
	if p.Spec.Priority != nil {
		p.priority = *p.Spec.Priority
	}
	p.cpu, p.memory = p.scoredRequest(corev1.ResourceCPU, assumedCPU), p.scoredRequest(corev1.ResourceMemory, assumedMemory)
	p.ports, p.rules = workload.HostPorts(&p.Spec), s.holdRules(p.Pod)
	for i := range p.Spec.Volumes {
		if name := workload.ClaimName(p.Pod, &p.Spec.Volumes[i]); name != "" {
			p.claims = append(p.claims, storage.Key{Resource: workload.Claims, Namespace: p.Namespace, Name: name})
		}
	}
	s.pods[e.Key] = p
	if p.Spec.NodeName != "" {
		s.place(p, s.nodeNamed(p.Spec.NodeName))
	} else if p.Status.NominatedNodeName != "" {
		s.nominate(p, s.nodeNamed(p.Status.NominatedNodeName))
	}
	return p
}

func (p *pod) scoredRequest(name corev1.ResourceName, assumed int64) int64 {
	total := p.requests[name]
	if p.Spec.Resources != nil && total > 0 {
		return total
	}
	for i := range p.Spec.Containers {
		if _, ok := p.Spec.Containers[i].Resources.Requests[name]; !ok {
			total += assumed
		}
	}
	return total
}

// forget undoes learn, and all that has been decided for the Pod since.
func (s *scheduler) forget(p *pod) {
	delete(s.pods, p.entry.Key)
	active := p.heapIndex >= 0
	if active {
		heap.Remove(&s.active, p.heapIndex)
	}
	s.leaveGroup(p, active)
	s.nominate(p, nil)
	s.dropPromises(p)
	if p.node != nil {
		s.unplace(p)
	}
	s.releaseRules(p.rules)
}

// activate has a Pod decided.
func (s *scheduler) activate(p *pod) {
	if p.heapIndex < 0 {
		heap.Push(&s.active, p)
		s.queue.Add(p.entry.Key)
	}
}

// A podHeap yields the Pod of the highest priority first, and the oldest among equals.
type podHeap []*pod

func (h podHeap) Len() int { return len(h) }

func (h podHeap) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(h[j].priority, h[i].priority), cmp.Compare(h[i].serial, h[j].serial)) < 0
}

func (h podHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].heapIndex, h[j].heapIndex = i, j
}

func (h *podHeap) Push(item any) {
	item.(*pod).heapIndex = len(*h)
	*h = append(*h, item.(*pod))
}

func (h *podHeap) Pop() any {
	last := len(*h) - 1
	p := (*h)[last]
	(*h)[last], *h, p.heapIndex = nil, (*h)[:last], -1
	return p
}
