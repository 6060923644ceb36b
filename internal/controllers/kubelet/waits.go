package kubelet

import (
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/storage"
)

// waits say which Pods are to be looked at again when some other object changes, such as a Secret that they lack.
type waits struct {
	awaited map[storage.Key][]storage.Key           // by Pod
	waiting workload.Sets[storage.Key, storage.Key] // the Pods, by what they wait for
}

func newWaits() waits {
	return waits{map[storage.Key][]storage.Key{}, workload.Sets[storage.Key, storage.Key]{}}
}

func (w waits) begin(pod storage.Key, objects []storage.Key) {
	for _, object := range objects {
		w.waiting.Add(object, pod)
		w.awaited[pod] = objects
	}
}

func (w waits) end(pod storage.Key) {
	for _, object := range w.awaited[pod] {
		w.waiting.Remove(object, pod)
	}
	delete(w.awaited, pod)
}

func (w waits) wake(object storage.Key, q *control.Queue) {
	for pod := range w.waiting[object] {
		q.Add(pod)
	}
}
