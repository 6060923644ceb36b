package endpoints

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

//nolint:staticcheck // the types are deprecated, but a cluster still has their objects
type (
	endpointsObject = corev1.Endpoints
	endpointSubset  = corev1.EndpointSubset
)

const (
	endpointsManager = "endpoint-controller"
	managerLabel     = "endpoints.kubernetes.io/managed-by"
	// maxAddresses is the most that an Endpoints object gets, and that are mirrored from one subset.
	maxAddresses = 1000
)

// An endpointsController keeps an Endpoints object for each Service with a selector. Its keys are the Services'.
type endpointsController struct {
	workload.Actor
	backends backends
	// deleted has the revision at which each Service was deleted, until its Endpoints have followed it.
	deleted map[storage.Key]int64
}

func (c *endpointsController) Reset(s *store.Snapshot, q *control.Queue) {
	c.deleted = map[storage.Key]int64{}
	c.backends.reset(s, q)
	for e := range s.Range(workload.Endpoints, "", storage.Key{}) {
		q.Add(sibling(e.Key, workload.Services))
	}
}

func (c *endpointsController) Observe(change store.Change, q *control.Queue) {
	switch key := control.KeyOf(change); key.Resource {
	case workload.Pods:
		c.backends.observePod(change, q)
	case workload.Services:
		q.Add(key)
		if change.After == nil {
			c.deleted[key] = change.Revision
		}
	case workload.Endpoints:
		// As in a real cluster, what another writes into them stays until the Service or a Pod changes.
		if change.After == nil {
			q.Add(sibling(key, workload.Services))
		}
	}
}

func (c *endpointsController) Plan(s *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	service, stored := c.backends.of(s, key), s.Get(sibling(key, workload.Endpoints))
	// A Service takes its Endpoints with it, whoever wrote them. Those that were written later wait for the next.
	if s.Get(key) == nil && stored != nil && !stored.Terminating() && (stored.Revision < c.deleted[key] || stored.Labels().Get(managerLabel) == endpointsManager) {
		return c.Delete(stored, metav1.DeletePropagationBackground)
	}
	delete(c.deleted, key)
	if service == nil || len(service.Spec.IPFamilies) == 0 {
		return nil
	}
	old := cmp.Or(workload.Read[endpointsObject](stored), &endpointsObject{})
	next := &endpointsObject{
		ObjectMeta: metav1.ObjectMeta{Name: key.Name, Labels: service.inheritedLabels(), Annotations: service.annotated(old.Annotations, stored == nil)},
		Subsets:    subsetsOf(service),
	}
	next.Labels[managerLabel] = endpointsManager
	delete(next.Annotations, corev1.EndpointsOverCapacity)
	if truncate(next) {
		next.Annotations[corev1.EndpointsOverCapacity] = "truncated"
	}
	name := key.Namespace + "/" + key.Name
	if stored == nil {
		return reported(c.Actor, func(ctx context.Context) error {
			_, err := c.Create(ctx, workload.Endpoints, key.Namespace, next)
			return err
		}, service.entry, "FailedToCreateEndpoint", "Failed to create endpoint for service "+name)
	}
	if maps.Equal(next.Labels, old.Labels) && equality.Semantic.DeepEqual(next.Subsets, old.Subsets) &&
		next.Annotations[corev1.EndpointsOverCapacity] == old.Annotations[corev1.EndpointsOverCapacity] {
		return nil
	}
	return reported(c.Actor, overwrite(c.Actor, stored, next, "subsets"), stored, "FailedToUpdateEndpoint", "Failed to update endpoint "+name)
}

// overwrite returns the action that gives a stored object the labels, the annotations and some fields of another.
func overwrite(a workload.Actor, stored *store.Entry, with any, fields ...string) control.Action {
	return a.Edit(stored, func(object kind.Object) {
		next, meta := workload.JSON(with).(kind.Object), jsonx.Map(object, "metadata")
		meta["labels"], meta["annotations"] = jsonx.Get(next, "metadata", "labels"), jsonx.Get(next, "metadata", "annotations")
		for _, name := range fields {
			object[name] = next[name]
		}
	})
}

// subsetsOf returns a subset for each set of Pods that is all that some ports lead to.
func subsetsOf(service *selection) (subsets []endpointSubset) {
	type target struct {
		address corev1.EndpointAddress
		pod     *corev1.Pod
	}
	var targets []target
	for _, pod := range service.pods {
		if address := service.addressOf(pod, service.Spec.IPFamilies[0]); address.IP != "" && (pod.DeletionTimestamp == nil || service.Spec.PublishNotReadyAddresses) {
			targets = append(targets, target{address, pod})
		}
	}
	slices.SortStableFunc(targets, func(a, b target) int { return strings.Compare(a.address.IP, b.address.IP) })

	// reach has the positions in targets that each port leads to. A Service without ports leads to all, under the empty key.
	ports, reach := map[string]corev1.EndpointPort{}, map[string][]int{}
	for i, t := range targets {
		if len(service.Spec.Ports) == 0 {
			reach[""] = append(reach[""], i)
		}
		for _, port := range service.portsOf(t.pod) {
			key := portKey(port)
			ports[key], reach[key] = port, append(reach[key], i)
		}
	}
	var members [][]int // of each subset
	for _, key := range slices.Sorted(maps.Keys(reach)) {
		at := slices.IndexFunc(members, func(other []int) bool { return slices.Equal(other, reach[key]) })
		if at < 0 {
			var subset endpointSubset
			for _, i := range reach[key] {
				if service.Spec.PublishNotReadyAddresses || workload.Ready(targets[i].pod) {
					subset.Addresses = append(subset.Addresses, targets[i].address)
				} else {
					subset.NotReadyAddresses = append(subset.NotReadyAddresses, targets[i].address)
				}
			}
			at, members, subsets = len(subsets), append(members, reach[key]), append(subsets, subset)
		}
		if key != "" {
			subsets[at].Ports = append(subsets[at].Ports, ports[key])
		}
	}
	return subsets
}

// truncate cuts Endpoints down to maxAddresses, and reports whether they had more.
// Ready addresses come first, and each subset keeps its share.
func truncate(endpoints *endpointsObject) (cut bool) {
	var ready, unready []*[]corev1.EndpointAddress
	for i := range endpoints.Subsets {
		ready, unready = append(ready, &endpoints.Subsets[i].Addresses), append(unready, &endpoints.Subsets[i].NotReadyAddresses)
	}
	room := maxAddresses
	for _, lists := range [...][]*[]corev1.EndpointAddress{ready, unready} {
		left := 0
		for _, list := range lists {
			left += len(*list)
		}
		cut = cut || left > room
		for _, list := range lists {
			if n := len(*list); n > 0 {
				*list = (*list)[:min(n, (n*room+left-1)/left)]
				room, left = room-len(*list), left-n
			}
		}
	}
	endpoints.Subsets = slices.DeleteFunc(endpoints.Subsets, func(s endpointSubset) bool { return len(s.Addresses)+len(s.NotReadyAddresses) == 0 })
	return cut
}
