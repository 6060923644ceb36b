package kubelet

import (
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/storage"
)

// waits say which Pods are to be looked at again when some other object changes, such as a Secret that they lack.
type waits struct {
	awaited map[storage.Key][]storage.Key        // by Pod
	waiting map[storage.Key]map[storage.Key]bool // the Pods, by what they wait for
}

func newWaits() waits {
	return waits{map[storage.Key][]storage.Key{}, map[storage.Key]map[storage.Key]bool{}}
}

func (w waits) begin(pod storage.Key, objects []storage.Key) {
	for _, object := range objects {
		if w.waiting[object] == nil {
			w.waiting[object] = map[storage.Key]bool{}
		}
		w.waiting[object][pod], w.awaited[pod] = true, objects
	}
}

func (w waits) end(pod storage.Key) {
	for _, object := range w.awaited[pod] {
		delete(w.waiting[object], pod)
		if len(w.waiting[object]) == 0 {
			delete(w.waiting, object)
		}
	}
	delete(w.awaited, pod)
}

func (w waits) wake(object storage.Key, q *control.Queue) {
	for pod := range w.waiting[object] {
		q.Add(pod)
	}
}
