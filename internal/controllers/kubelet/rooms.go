package kubelet

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A tenant is what a node has granted to one Pod.
type tenant struct {
	node    string
	amounts workload.Amounts
	ports   []corev1.ContainerPort
}

// A room is what a node has granted to all its Pods.
type room struct {
	pods  int64
	used  workload.Amounts
	ports []corev1.ContainerPort
}

// rooms hold what the nodes have granted. A grant counts from the moment that it is planned, before the Pod's status shows it.
type rooms struct {
	tenants map[storage.Key]tenant
	byNode  map[string]room
}

func newRooms() rooms { return rooms{map[storage.Key]tenant{}, map[string]room{}} }

// admitted reports whether a Pod's node has taken it on.
func admitted(pod *corev1.Pod) bool {
	return pod.Status.StartTime != nil || pod.Status.Phase == corev1.PodRunning
}

// observe is told the new state of a bound Pod, or nil. It reports whether some room may have become free.
func (r rooms) observe(key storage.Key, e *store.Entry) (freed bool) {
	pod := workload.Pod(e)
	_, known := r.tenants[key]
	switch {
	case pod == nil || workload.Finished(pod):
		r.release(key)
		return known
	case !admitted(pod) || known && pod.Generation <= 1: // a Pod whose spec has never changed has what it was granted
		return false
	}
	r.grant(key, pod, workload.Allocated(e))
	return known
}

func (r rooms) grant(key storage.Key, pod *corev1.Pod, amounts workload.Amounts) {
	r.release(key)
	t := tenant{pod.Spec.NodeName, amounts, workload.HostPorts(&pod.Spec)}
	room := r.byNode[t.node]
	if room.used == nil {
		room.used = workload.Amounts{}
	}
	room.pods++
	room.used.Add(t.amounts, 1)
	room.ports = append(room.ports, t.ports...)
	r.tenants[key], r.byNode[t.node] = t, room
}

func (r rooms) release(key storage.Key) {
	t, ok := r.tenants[key]
	if !ok {
		return
	}
	delete(r.tenants, key)
	room := r.byNode[t.node]
	room.pods--
	room.used.Add(t.amounts, -1)
	for _, port := range t.ports {
		i := slices.Index(room.ports, port)
		room.ports = slices.Delete(room.ports, i, i+1)
	}
	r.byNode[t.node] = room
	if room.pods == 0 {
		delete(r.byNode, t.node)
	}
}
