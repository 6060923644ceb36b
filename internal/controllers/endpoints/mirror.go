package endpoints

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// leaderAnnotation marks Endpoints that serve as a lock.
const leaderAnnotation = "control-plane.alpha.kubernetes.io/leader"

// A mirror copies the Endpoints of each Service without a selector into EndpointSlices.
type mirror struct{ sliceWriter }

func (c *mirror) Reset(s *store.Snapshot, q *control.Queue) {
	c.reset(s, q)
	q.AddAll(s, workload.Services)
}

func (c *mirror) Observe(change store.Change, q *control.Queue) {
	switch key := control.KeyOf(change); key.Resource {
	case workload.Services, workload.Endpoints:
		q.Add(sibling(key, workload.Services))
	case workload.EndpointSlices:
		c.observeSlice(change, q)
	}
}

func (c *mirror) Plan(s *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	service, e := s.Get(key), s.Get(sibling(key, workload.Endpoints))
	if service == nil || e == nil || e.Labels().Get(discoveryv1.LabelSkipMirror) == "true" || hasSelector(service) {
		return c.write(s, key, wanted{})
	}
	endpoints := workload.Read[endpointsObject](e)
	if _, isLock := endpoints.Annotations[leaderAnnotation]; isLock {
		return c.write(s, key, wanted{})
	}
	annotations := maps.Clone(endpoints.Annotations)
	delete(annotations, corev1.EndpointsLastChangeTriggerTime)
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	want := wanted{owner: e, labels: endpoints.Labels, annotations: annotations}
	skipped := 0
	for _, subset := range endpoints.Subsets {
		addresses := slices.Concat(subset.Addresses, subset.NotReadyAddresses)
		skipped += max(len(addresses)-maxAddresses, 0)
		groups := map[corev1.IPFamily]*group{}
		for i, address := range addresses[:min(len(addresses), maxAddresses)] {
			var family corev1.IPFamily
			if address.IP, family = canonical(address.IP); family == "" {
				continue
			}
			if groups[family] == nil {
				groups[family] = want.group(family, subset.Ports)
			}
			groups[family].add(endpointAt(address, i < len(subset.Addresses)))
		}
	}
	write := c.write(s, key, want)
	if write == nil {
		return nil
	}
	write = reported(c.Actor, write, e, "FailedToUpdateEndpointSlices", "Error updating Endpoint Slices for Endpoints "+key.Namespace+"/"+key.Name)
	if skipped == 0 {
		return write
	}
	return workload.InOrder(write, c.Recording(e, workload.Event{Warning: true, Reason: "TooManyAddressesToMirror", Message: fmt.Sprintf(
		"A max of %d addresses can be mirrored to EndpointSlices per Endpoints subset. %d addresses were skipped", maxAddresses, skipped)}))
}
