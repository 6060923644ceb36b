// Package endpoints publishes the Pods that Services select, as Endpoints and as
// EndpointSlices, and mirrors into slices the Endpoints that others write.
package endpoints

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Part brings the controllers.
func Part() part.Part {
	actor := func(env control.Env, account, component string) workload.Actor {
		identity := workload.Account(account)
		identity.Component = component
		return workload.NewActor(env, identity)
	}
	return part.Part{Controllers: []part.Controller{
		{Name: "endpoint", New: func(env control.Env) control.Controller {
			return &endpointsController{Actor: actor(env, endpointsManager, endpointsManager)}
		}},
		{Name: "endpointslice", New: func(env control.Env) control.Controller {
			return &sliceController{sliceWriter: sliceWriter{
				Actor: actor(env, "endpointslice-controller", "endpoint-slice-controller"), manager: "endpointslice-controller.k8s.io", capacity: 100,
			}}
		}},
		{Name: "endpointslicemirroring", New: func(env control.Env) control.Controller {
			return &mirror{sliceWriter{
				Actor: actor(env, "endpointslicemirroring-controller", "endpoint-slice-mirroring-controller"), manager: "endpointslicemirroring-controller.k8s.io", capacity: maxAddresses,
			}}
		}},
	}}
}

// sibling returns the key of the object of a resource that has another's namespace and name.
func sibling(key storage.Key, resource string) storage.Key {
	key.Resource = resource
	return key
}

// hasSelector reports whether a Service has a selector, without decoding all of it.
func hasSelector(service *store.Entry) bool {
	return len(workload.Field(service, "spec", "selector")) > 0
}

// backends follows the Pods of the Services that have a selector.
type backends struct {
	pods workload.Selected
	// triggers has, for each Service, the earliest change of a Pod's readiness since its last plan.
	triggers map[storage.Key]time.Time
}

func (b *backends) reset(s *store.Snapshot, q *control.Queue) {
	*b = backends{triggers: map[storage.Key]time.Time{}}
	q.AddAll(s, workload.Services)
}

// observePod queues the Services whose endpoints a Pod's change bears on.
func (b *backends) observePod(change store.Change, q *control.Queue) {
	b.pods.Observe(change, func(service storage.Key, before, after *store.Entry) {
		was, is := presenceOf(before), presenceOf(after)
		if was == is {
			return
		}
		q.Add(service)
		if at, first := readinessChanged(after), b.triggers[service]; at.After(readinessChanged(before)) && (first.IsZero() || at.Before(first)) {
			b.triggers[service] = at
		}
	})
}

// A presence is all that can change in what a Pod gives to endpoints. It is zero for one that gives nothing.
type presence struct {
	ips                [2]string
	ready, terminating bool
}

func presenceOf(e *store.Entry) (p presence) {
	if pod := workload.Pod(e); pod != nil && reachable(pod) {
		p = presence{[2]string{podIP(pod, corev1.IPv4Protocol), podIP(pod, corev1.IPv6Protocol)}, workload.Ready(pod), e.Terminating()}
	}
	return p
}

func reachable(pod *corev1.Pod) bool { return pod.Status.PodIP != "" && !workload.Finished(pod) }

func readinessChanged(e *store.Entry) (at time.Time) {
	if e == nil {
		return at
	}
	if ready := workload.PodCondition(workload.Pod(e), corev1.PodReady); ready != nil {
		at = ready.LastTransitionTime.Time
	}
	return at
}

// A selection is a Service with the Pods that it selects and that have an address.
type selection struct {
	*corev1.Service
	entry *store.Entry
	pods  []*corev1.Pod
	// trigger is the time of the change that leads to this plan, if that is known.
	trigger time.Time
}

// of returns the selection of a Service. It returns nil if the Service is gone, or if its endpoints do not come from Pods.
func (b *backends) of(s *store.Snapshot, key storage.Key) *selection {
	e, trigger := s.Get(key), b.triggers[key]
	delete(b.triggers, key)
	if e == nil || !hasSelector(e) || workload.Read[corev1.Service](e).Spec.Type == corev1.ServiceTypeExternalName {
		b.pods.Forget(key)
		return nil
	}
	found := &selection{Service: workload.Read[corev1.Service](e), entry: e, trigger: trigger}
	for _, entry := range b.pods.Of(s, key, labels.SelectorFromValidatedSet(found.Spec.Selector)) {
		if pod := workload.Pod(entry); reachable(pod) {
			found.pods = append(found.pods, pod)
		}
	}
	return found
}

// inheritedLabels returns the Service's labels, with the one that says whether it is headless.
func (s *selection) inheritedLabels() map[string]string {
	inherited := map[string]string{}
	maps.Copy(inherited, s.Labels)
	delete(inherited, corev1.IsHeadlessService)
	if s.Spec.ClusterIP == corev1.ClusterIPNone {
		inherited[corev1.IsHeadlessService] = ""
	}
	return inherited
}

// annotated returns a copy of some annotations with the time of the trigger. The first objects are triggered by the Service itself.
func (s *selection) annotated(old map[string]string, first bool) map[string]string {
	annotations, trigger := map[string]string{}, s.trigger
	maps.Copy(annotations, old)
	delete(annotations, corev1.EndpointsLastChangeTriggerTime)
	if first {
		trigger = s.CreationTimestamp.Time
	}
	if !trigger.IsZero() {
		annotations[corev1.EndpointsLastChangeTriggerTime] = source.Timestamp(trigger)
	}
	return annotations
}

// portsOf returns the Service's ports with the numbers that they have on a Pod. It leaves out those whose name the Pod lacks.
func (s *selection) portsOf(pod *corev1.Pod) (ports []corev1.EndpointPort) {
	for _, port := range s.Spec.Ports {
		number := port.TargetPort.IntVal
		if port.TargetPort.Type == intstr.String {
			number = namedPort(pod, port.TargetPort.StrVal, port.Protocol)
		}
		if number != 0 {
			ports = append(ports, corev1.EndpointPort{Name: port.Name, Port: number, Protocol: port.Protocol, AppProtocol: port.AppProtocol})
		}
	}
	return ports
}

// namedPort returns the number of a port of a Pod's containers or sidecars, or 0.
func namedPort(pod *corev1.Pod, name string, protocol corev1.Protocol) int32 {
	for list, containers := range [...][]corev1.Container{pod.Spec.Containers, pod.Spec.InitContainers} {
		for i := range containers {
			c := &containers[i]
			runs := list == 0 || c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways
			if at := slices.IndexFunc(c.Ports, func(p corev1.ContainerPort) bool { return p.Name == name && p.Protocol == protocol }); runs && at >= 0 {
				return c.Ports[at].ContainerPort
			}
		}
	}
	return 0
}

// addressOf returns a Pod's address in a family. Its IP is empty if the Pod has none.
func (s *selection) addressOf(pod *corev1.Pod, family corev1.IPFamily) corev1.EndpointAddress {
	address := corev1.EndpointAddress{
		IP: podIP(pod, family), TargetRef: &corev1.ObjectReference{Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
	}
	if pod.Spec.NodeName != "" {
		address.NodeName = &pod.Spec.NodeName
	}
	if pod.Spec.Subdomain == s.Name {
		address.Hostname = pod.Spec.Hostname
	}
	return address
}

func podIP(pod *corev1.Pod, family corev1.IPFamily) string {
	for _, candidate := range pod.Status.PodIPs {
		if ip, found := canonical(candidate.IP); found == family {
			return ip
		}
	}
	return ""
}

// canonical returns an IP in its usual form, and its family. Both are empty if it is none.
func canonical(text string) (string, corev1.IPFamily) {
	ip, ok := rule.ParseIP(text)
	switch {
	case !ok:
		return "", ""
	case ip.Unmap().Is4():
		return ip.Unmap().String(), corev1.IPv4Protocol
	}
	return ip.String(), corev1.IPv6Protocol
}

// portKey tells a port from those that differ.
func portKey(port corev1.EndpointPort) string {
	key := port.Name + " " + strconv.Itoa(int(port.Port)) + " " + string(port.Protocol)
	if port.AppProtocol != nil {
		key += " " + *port.AppProtocol
	}
	return key
}

// reported returns the action that records an Event if a write is refused.
func reported(a workload.Actor, write control.Action, about *store.Entry, reason, message string) control.Action {
	return func(ctx context.Context) error {
		return a.RecordOutcome(ctx, about, write(ctx), workload.Event{}, workload.Warning(reason, "%s", message))
	}
}
