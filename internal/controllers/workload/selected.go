package workload

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Selected indexes the Pods that the objects of one resource select without owning them, as Services
// do. A Pod's change is tried only against the selectors that ask for one of its labels, or for no single value.
type Selected struct {
	byKey   map[storage.Key]*selection
	byLabel Index[*selection] // with their names as ids
}

type selection struct {
	key      storage.Key
	selector labels.Selector
	anchor   Label
	pods     map[string]*store.Entry // by name
}

// Of returns the Pods in a plan's snapshot that an object selects, by name. From then on they are followed.
func (x *Selected) Of(s *store.Snapshot, key storage.Key, selector labels.Selector) []*store.Entry {
	_, selects := selector.Requirements()
	if known := x.byKey[key]; !selects || known != nil && known.selector.String() != selector.String() {
		x.Forget(key)
	}
	if !selects {
		return nil
	}
	if x.byKey[key] == nil {
		anchor := Rarest(Anchors(key.Namespace, selector), func(l Label) int { return len(x.byLabel[l]) })
		x.add(s, &selection{key: key, selector: selector, anchor: anchor, pods: map[string]*store.Entry{}})
	}
	return slices.SortedFunc(maps.Values(x.byKey[key].pods), (*store.Entry).Compare)
}

func (x *Selected) add(s *store.Snapshot, n *selection) {
	for pod := range s.Range(Pods, n.key.Namespace, storage.Key{}) {
		if n.selector.Matches(pod.Labels()) {
			n.pods[pod.Key.Name] = pod
		}
	}
	if x.byKey == nil {
		x.byKey, x.byLabel = map[storage.Key]*selection{}, Index[*selection]{}
	}
	x.byKey[n.key] = n
	x.byLabel.Put(n.anchor, n.key.Name, n)
}

// Forget stops following the Pods of an object.
func (x *Selected) Forget(key storage.Key) {
	if known := x.byKey[key]; known != nil {
		delete(x.byKey, key)
		x.byLabel.Remove(known.anchor, key.Name)
	}
}

// Observe takes in a Pod's change. For each object that selected or selects the Pod, it calls
// changed with the Pod before and after. Either is nil if the object did or does not select it.
func (x *Selected) Observe(c store.Change, changed func(key storage.Key, before, after *store.Entry)) {
	if len(x.byKey) == 0 {
		return
	}
	name, seen := control.KeyOf(c).Name, map[*selection]bool{}
	for _, pod := range [...]*store.Entry{c.Before, c.After} {
		if pod == nil {
			continue
		}
		for n := range x.byLabel.Near(pod.Key.Namespace, pod.AllLabels()) {
			if seen[n] {
				continue
			}
			seen[n] = true
			before := n.pods[name]
			if c.After != nil && n.selector.Matches(c.After.Labels()) {
				n.pods[name] = c.After
				changed(n.key, before, c.After)
			} else if before != nil {
				delete(n.pods, name)
				changed(n.key, before, nil)
			}
		}
	}
}
