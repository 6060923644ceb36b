package endpoints

import (
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A sliceController keeps the EndpointSlices of each Service with a selector. The garbage collector deletes them with it.
type sliceController struct {
	sliceWriter
	backends backends
}

func (c *sliceController) Reset(s *store.Snapshot, q *control.Queue) {
	c.reset(s, q)
	c.backends.reset(s, q)
}

func (c *sliceController) Observe(change store.Change, q *control.Queue) {
	switch key := control.KeyOf(change); key.Resource {
	case workload.Pods:
		c.backends.observePod(change, q)
	case workload.Services:
		q.Add(key)
	case workload.EndpointSlices:
		c.observeSlice(change, q)
	case workload.Nodes:
		if change.After != nil && (change.Before == nil || zoneOf(change.Before) != zoneOf(change.After)) {
			q.AddAll(q.Snapshot(), workload.Services)
		}
	}
}

func zoneOf(node *store.Entry) string { return node.Labels().Get(corev1.LabelTopologyZone) }

func (c *sliceController) Plan(s *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	service := c.backends.of(s, key)
	if service == nil {
		return nil
	}
	first := len(c.slices[key]) == 0
	want := wanted{
		owner: service.entry, labels: service.inheritedLabels(),
		annotate: func(old map[string]string) map[string]string { return service.annotated(old, first) },
	}
	for _, family := range service.Spec.IPFamilies {
		before := len(want.groups)
		for _, pod := range service.pods {
			// A Pod whose Node is gone is about to be deleted.
			node := s.Get(storage.Key{Resource: workload.Nodes, Name: pod.Spec.NodeName})
			if address := service.addressOf(pod, family); address.IP != "" && (node != nil || service.Spec.PublishNotReadyAddresses) {
				want.group(family, service.portsOf(pod)).add(podEndpoint(service, pod, address, node))
			}
		}
		if len(want.groups) == before {
			want.group(family, nil) // An empty slice says that the Service has been seen.
		}
	}
	write := c.write(s, key, want)
	if write == nil {
		return nil
	}
	return reported(c.Actor, write, service.entry, "FailedToUpdateEndpointSlices", "Error updating Endpoint Slices for Service "+key.Namespace+"/"+key.Name)
}

// podEndpoint returns the endpoint of a Pod. Its Node may be nil.
func podEndpoint(service *selection, pod *corev1.Pod, address corev1.EndpointAddress, node *store.Entry) discoveryv1.Endpoint {
	serving, terminating := workload.Ready(pod), pod.DeletionTimestamp != nil
	ready := service.Spec.PublishNotReadyAddresses || serving && !terminating
	endpoint := endpointAt(address, ready)
	endpoint.Conditions.Serving, endpoint.Conditions.Terminating = &serving, &terminating
	if node != nil && zoneOf(node) != "" {
		endpoint.Zone = new(zoneOf(node))
	}
	if distribution := service.Spec.TrafficDistribution; distribution != nil && ready {
		var hints discoveryv1.EndpointHints
		if endpoint.Zone != nil {
			hints.ForZones = []discoveryv1.ForZone{{Name: *endpoint.Zone}}
			endpoint.Hints = &hints
		}
		if *distribution == corev1.ServiceTrafficDistributionPreferSameNode && endpoint.NodeName != nil {
			hints.ForNodes = []discoveryv1.ForNode{{Name: *endpoint.NodeName}}
			endpoint.Hints = &hints
		}
	}
	return endpoint
}

func endpointAt(address corev1.EndpointAddress, ready bool) discoveryv1.Endpoint {
	endpoint := discoveryv1.Endpoint{
		Addresses: []string{address.IP}, Conditions: discoveryv1.EndpointConditions{Ready: &ready}, TargetRef: address.TargetRef, NodeName: address.NodeName,
	}
	if address.Hostname != "" {
		endpoint.Hostname = new(address.Hostname)
	}
	return endpoint
}
