package kubelet

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A pass is one look at a Pod. It takes the Pod as far as one status can show.
type pass struct {
	kubelet  *controller
	snapshot *store.Snapshot
	entry    *store.Entry
	pod      *corev1.Pod
	node     *corev1.Node
	now      metav1.Time

	// status is the Pod's next one, and the containers' statuses point into it.
	status     *corev1.PodStatus
	containers []container
	// granted are the resources that the Pod as a whole gets in this pass, or nil if those stay as they are.
	granted *corev1.ResourceRequirements
	// restartsAll says that a container has ended, and has had the others stopped so that the Pod starts anew.
	restartsAll bool
	// events tell how the status came about, and complaints what holds the Pod up for as long as it does.
	events, complaints []workload.Event
	// The Pod needs another pass at the clock's Next, unless that is zero, and when one of the awaited objects changes.
	clock   workload.Availability
	awaited []storage.Key
}

func (c *controller) newPass(s *store.Snapshot, e *store.Entry, node *corev1.Node) *pass {
	p := &pass{kubelet: c, snapshot: s, entry: e, pod: workload.Pod(e), node: node, now: c.Now()}
	p.clock.Now = c.Source.Now()
	p.containers = containersOf(p.pod, c.scripts.current())
	return p
}

// manual reports whether the user has taken the Pod over.
func (p *pass) manual() bool {
	return slices.ContainsFunc(p.containers, func(c container) bool { return c.does == manual })
}

// stopping reports whether a Pod that was deleted while it ran needs more time to stop, and has grace left.
func (p *pass) stopping() bool {
	if p.pod.DeletionTimestamp == nil || p.pod.DeletionGracePeriodSeconds == nil || p.pod.Status.Phase != corev1.PodRunning {
		return false
	}
	grace := time.Duration(*p.pod.DeletionGracePeriodSeconds) * time.Second
	deleted := metav1.NewTime(p.pod.DeletionTimestamp.Add(-grace))
	return slices.ContainsFunc(p.containers, func(c container) bool { return !p.reached(deleted, min(c.stopAfter, grace)) })
}

func (p *pass) run() {
	p.status = p.pod.Status.DeepCopy()
	value := p.pod.Annotations[podAnnotation]
	if _, ok := parseOutcome(value); !ok {
		p.complaints = append(p.complaints, unknownValue(podAnnotation, value, podValues))
	}
	first := !admitted(p.pod)
	if first && !p.entry.Terminating() && !p.admit() {
		return
	}
	p.status.ObservedGeneration = p.pod.Generation
	if p.status.StartTime == nil {
		p.status.StartTime = &p.now
	}
	if p.status.HostIP == "" {
		p.setHostAddress()
	}
	p.attachStatuses()

	switch deadline := p.pod.Spec.ActiveDeadlineSeconds; {
	case deadline != nil && p.reached(*p.status.StartTime, time.Duration(*deadline)*time.Second):
		p.status.Reason, p.status.Message = "DeadlineExceeded", "Pod was active on the node longer than the specified deadline"
		p.events = append(p.events, workload.Event{Reason: p.status.Reason, Message: p.status.Message})
		p.stopAll(killed)
		p.status.Phase = corev1.PodFailed
	case p.entry.Terminating():
		if first {
			p.advance() // so that its last phase does not depend on whether the deletion overtook its start
		}
		p.stopAll(0)
		p.status.Phase = p.phase()
	default:
		p.resize()
		p.advance()
		if p.status.Phase = p.phase(); p.ended() {
			p.stopHelpers()
		}
	}
	p.setConditions(first)
}

// putStatus gives the Pod its next status, with the fields that the oldest types of k8s.io/api lack.
func (p *pass) putStatus(pod kind.Object) {
	workload.PutStatus(pod, p.status)
	if p.granted != nil {
		jsonx.Set(pod, workload.JSON(p.granted), "status", "resources")
		jsonx.Set(pod, workload.JSON(p.granted.Requests), "status", "allocatedResources")
	}
}

func (p *pass) setHostAddress() {
	if address, err := netip.ParseAddr(addressOf(&p.node.Status, corev1.NodeInternalIP)); err == nil {
		p.status.HostIP, p.status.HostIPs = address.String(), []corev1.HostIP{{IP: address.String()}}
	}
}

// advance gives the Pod its address once it has its volumes, and then takes its containers on, in their order.
func (p *pass) advance() {
	if p.status.PodIP == "" {
		if !p.mount() {
			return
		}
		address := p.status.HostIP
		if !p.pod.Spec.HostNetwork {
			address = p.kubelet.podAddresses.take(p.entry.Key, p.entry.Revision)
		}
		if address != "" {
			p.status.PodIP, p.status.PodIPs = address, []corev1.PodIP{{IP: address}}
		}
	}
	// turn is when the init containers so far had let the next one start.
	turn, held := *p.status.StartTime, false
	for _, c := range p.containers {
		if held && c.role != ephemeral {
			continue
		}
		if p.step(c, turn); p.restartsAll {
			return
		}
		if c.role != initializer && c.role != sidecar {
			continue
		}
		held = !c.initialized()
		if at := c.initializedAt(); turn.Before(&at) {
			turn = at
		}
	}
}

func (p *pass) phase() corev1.PodPhase {
	starting, running, failed := false, false, false
	for _, c := range p.containers {
		switch end := c.status.State.Terminated; {
		case c.role == initializer && end != nil && end.ExitCode != 0:
			return corev1.PodFailed
		case c.role != app:
		case end != nil:
			failed = failed || end.ExitCode != 0
		case c.hasRun():
			running = true
		default:
			starting = true
		}
	}
	switch {
	case starting:
		return corev1.PodPending
	case running:
		return corev1.PodRunning
	case failed:
		return corev1.PodFailed
	}
	return corev1.PodSucceeded
}

func (p *pass) ended() bool {
	return p.status.Phase == corev1.PodSucceeded || p.status.Phase == corev1.PodFailed
}

// reached reports whether some time has passed since a moment. If it has not, there will be a pass when it has.
func (p *pass) reached(since metav1.Time, wait time.Duration) bool {
	return wait == 0 || p.clock.Reached(since.Add(wait))
}

func normal(reason, format string, args ...any) workload.Event {
	return workload.Event{Reason: reason, Message: fmt.Sprintf(format, args...)}
}
