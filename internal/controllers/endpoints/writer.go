package endpoints

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// wanted is what the slices of one Service should hold. The zero value is no slices.
type wanted struct {
	owner  *store.Entry
	labels map[string]string
	// A slice has exactly the annotations, unless there is annotate, which gives those of one that is written for another reason.
	annotations map[string]string
	annotate    func(old map[string]string) map[string]string
	groups      map[string]*group
}

// A group is the endpoints that may share a slice, as they have the same family and ports.
type group struct {
	family corev1.IPFamily
	ports  []corev1.EndpointPort
	// unplaced has the endpoints that are in no slice yet, and order all of them as they came.
	unplaced map[endpointID]discoveryv1.Endpoint
	order    []endpointID
	drafts   []*draft
}

type endpointID struct{ address, hostname, target string }

func idOf(e *discoveryv1.Endpoint) endpointID {
	id := endpointID{address: strings.Join(e.Addresses, " ")}
	if e.Hostname != nil {
		id.hostname = *e.Hostname
	}
	if e.TargetRef != nil {
		id.target = e.TargetRef.Namespace + "/" + e.TargetRef.Name
	}
	return id
}

func groupKey(family corev1.IPFamily, ports []corev1.EndpointPort) string {
	keys := make([]string, len(ports))
	for i, port := range ports {
		keys[i] = portKey(port)
	}
	slices.Sort(keys)
	return string(family) + "," + strings.Join(keys, ",")
}

// group returns the group of a family and some ports, which from then on gets at least one slice.
func (w *wanted) group(family corev1.IPFamily, ports []corev1.EndpointPort) *group {
	key := groupKey(family, ports)
	if w.groups == nil {
		w.groups = map[string]*group{}
	}
	if w.groups[key] == nil {
		w.groups[key] = &group{family: family, ports: ports, unplaced: map[endpointID]discoveryv1.Endpoint{}}
	}
	return w.groups[key]
}

// groupOf returns the group that a stored slice is for, or nil.
func (w *wanted) groupOf(slice *discoveryv1.EndpointSlice) *group {
	var ports []corev1.EndpointPort
	for _, p := range slice.Ports {
		if p.Name == nil || p.Port == nil || p.Protocol == nil {
			return nil
		}
		ports = append(ports, corev1.EndpointPort{Name: *p.Name, Port: *p.Port, Protocol: *p.Protocol, AppProtocol: p.AppProtocol})
	}
	return w.groups[groupKey(corev1.IPFamily(slice.AddressType), ports)]
}

func (g *group) add(e discoveryv1.Endpoint) {
	id := idOf(&e)
	if _, repeated := g.unplaced[id]; !repeated {
		g.unplaced[id], g.order = e, append(g.order, id)
	}
}

// A draft is the next state of one slice. Its stored is nil if it is new.
type draft struct {
	stored    *store.Entry
	endpoints []discoveryv1.Endpoint
	changed   bool
}

// keep leaves in a stored slice those of its endpoints that are still wanted. It reports false if the group has no use for the slice.
func (g *group) keep(stored *store.Entry) bool {
	d, old := &draft{stored: stored}, readSlice(stored).Endpoints
	for i := range old {
		id := idOf(&old[i])
		if e, ok := g.unplaced[id]; ok {
			d.endpoints = append(d.endpoints, e)
			delete(g.unplaced, id)
		}
	}
	if len(d.endpoints) == 0 && (len(g.order) > 0 || len(g.drafts) > 0) {
		return false
	}
	d.changed = !reflect.DeepEqual(d.endpoints, old)
	g.drafts = append(g.drafts, d)
	return true
}

// place finds slices for the rest of the endpoints, with as few writes as it can: first the
// slices that change anyway, then new ones, and for a remainder one that has room for all of it.
func (g *group) place(capacity int) {
	var rest []discoveryv1.Endpoint
	for _, id := range g.order {
		if e, ok := g.unplaced[id]; ok {
			rest = append(rest, e)
		}
	}
	fill := func(d *draft) {
		n := max(min(capacity-len(d.endpoints), len(rest)), 0)
		d.endpoints, d.changed, rest = append(d.endpoints, rest[:n]...), true, rest[n:]
	}
	for _, d := range g.drafts {
		if d.changed {
			fill(d)
		}
	}
	for len(rest) > 0 || len(g.drafts) == 0 {
		at := slices.IndexFunc(g.drafts, func(d *draft) bool { return len(d.endpoints)+len(rest) <= capacity })
		if at < 0 {
			at, g.drafts = len(g.drafts), append(g.drafts, &draft{})
		}
		fill(g.drafts[at])
	}
}

// A sliceWriter keeps the slices that one manager has for Services. Its keys are the Services'.
type sliceWriter struct {
	workload.Actor
	manager  string
	capacity int
	// slices has each Service's, by name.
	slices map[storage.Key]map[string]*store.Entry
}

func readSlice(e *store.Entry) *discoveryv1.EndpointSlice {
	return workload.Read[discoveryv1.EndpointSlice](e)
}

func (w *sliceWriter) reset(s *store.Snapshot, q *control.Queue) {
	w.slices = map[storage.Key]map[string]*store.Entry{}
	for e := range s.Range(workload.EndpointSlices, "", storage.Key{}) {
		w.observeSlice(store.Change{After: e}, q)
	}
}

// serviceOf returns the Service of a slice, and reports whether the slice, which may be nil, is this manager's.
func (w *sliceWriter) serviceOf(slice *store.Entry) (storage.Key, bool) {
	if slice == nil || slice.Terminating() || slice.Labels().Get(discoveryv1.LabelManagedBy) != w.manager {
		return storage.Key{}, false
	}
	name := slice.Labels().Get(discoveryv1.LabelServiceName)
	return storage.Key{Resource: workload.Services, Namespace: slice.Key.Namespace, Name: name}, name != ""
}

func (w *sliceWriter) observeSlice(change store.Change, q *control.Queue) {
	if service, ok := w.serviceOf(change.Before); ok {
		delete(w.slices[service], change.Before.Key.Name)
		if len(w.slices[service]) == 0 {
			delete(w.slices, service)
		}
		q.Add(service)
	}
	if service, ok := w.serviceOf(change.After); ok {
		if w.slices[service] == nil {
			w.slices[service] = map[string]*store.Entry{}
		}
		w.slices[service][change.After.Key.Name] = change.After
		q.Add(service)
	}
}

// write returns the action that makes a Service's slices what is wanted, or nil if they are.
// Slices are deleted last, so that an endpoint that moves is never missing.
func (w *sliceWriter) write(s *store.Snapshot, service storage.Key, want wanted) control.Action {
	var writes, deletions []control.Action
	spare := map[corev1.IPFamily][]*store.Entry{}
	for _, stored := range slices.SortedFunc(maps.Values(w.slices[service]), (*store.Entry).Compare) {
		if want.owner == nil || workload.ControllerOf(stored).UID != want.owner.UID() {
			deletions = append(deletions, w.Delete(stored, metav1.DeletePropagationBackground))
		} else if g := want.groupOf(readSlice(stored)); g == nil || !g.keep(stored) {
			family := corev1.IPFamily(readSlice(stored).AddressType)
			spare[family] = append(spare[family], stored)
		}
	}
	labels, serial := map[string]string{}, 0
	maps.Copy(labels, want.labels)
	labels[discoveryv1.LabelServiceName], labels[discoveryv1.LabelManagedBy] = service.Name, w.manager
	for _, key := range slices.Sorted(maps.Keys(want.groups)) {
		g := want.groups[key]
		g.place(w.capacity)
		for _, d := range g.drafts {
			if free := spare[g.family]; d.stored == nil && len(free) > 0 {
				d.stored, spare[g.family] = free[0], free[1:]
			}
			old := cmp.Or(readSlice(d.stored), &discoveryv1.EndpointSlice{})
			if !d.changed && maps.Equal(old.Labels, labels) && (want.annotate != nil || maps.Equal(old.Annotations, want.annotations)) {
				continue
			}
			next := g.slice(d)
			next.Labels, next.Annotations = labels, want.annotations
			if want.annotate != nil {
				next.Annotations = want.annotate(old.Annotations)
			}
			if d.stored != nil {
				writes = append(writes, overwrite(w.Actor, d.stored, next, "endpoints", "ports"))
			} else if !want.owner.Terminating() {
				next.Name, serial = freeName(s, want.owner, serial)
				writes = append(writes, w.creating(want.owner, next))
			}
		}
	}
	for _, stored := range slices.Concat(slices.Collect(maps.Values(spare))...) {
		deletions = append(deletions, w.Delete(stored, metav1.DeletePropagationBackground))
	}
	return workload.InOrder(together(writes), together(deletions))
}

// slice returns the slice of a draft, without metadata.
func (g *group) slice(d *draft) *discoveryv1.EndpointSlice {
	slice := &discoveryv1.EndpointSlice{AddressType: discoveryv1.AddressType(g.family), Endpoints: d.endpoints}
	for _, p := range g.ports {
		slice.Ports = append(slice.Ports, discoveryv1.EndpointPort{Name: &p.Name, Port: &p.Port, Protocol: &p.Protocol, AppProtocol: p.AppProtocol})
	}
	return slice
}

func (w *sliceWriter) creating(owner *store.Entry, slice *discoveryv1.EndpointSlice) control.Action {
	slice.GenerateName, slice.OwnerReferences = owner.Key.Name+"-", []metav1.OwnerReference{workload.ControllerRef(owner)}
	return func(ctx context.Context) error {
		_, err := w.Create(ctx, workload.EndpointSlices, owner.Key.Namespace, slice)
		return err
	}
}

// freeName returns the first free name for an owner's slice from a serial on, and the serial that follows.
// It looks like a generated name, but two replicas choose the same, so that only one of them makes the slice.
func freeName(s *store.Snapshot, owner *store.Entry, serial int) (string, int) {
	const longestPrefix, suffixLength = 58, 5
	prefix := owner.Key.Name + "-"
	for ; ; serial++ {
		sum := sha256.Sum256(fmt.Append(nil, owner.UID(), serial))
		for i := range sum {
			sum[i] &= 0x7f // The encoder takes text.
		}
		name := prefix[:min(len(prefix), longestPrefix)] + rand.SafeEncodeString(string(sum[:suffixLength]))
		if s.Get(storage.Key{Resource: workload.EndpointSlices, Namespace: owner.Key.Namespace, Name: name}) == nil {
			return name, serial + 1
		}
	}
}

// together returns the action that runs some actions beside each other, or nil if there are none.
func together(actions []control.Action) control.Action {
	if len(actions) == 0 {
		return nil
	}
	return func(ctx context.Context) error { return cmp.Or(control.All(ctx, actions)...) }
}
