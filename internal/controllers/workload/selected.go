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
	byLabel map[label]map[*selection]bool
}

// A label is one that all the Pods of a selection have. Its name is empty if there is none such.
type label struct{ namespace, name, value string }

type selection struct {
	key      storage.Key
	selector labels.Selector
	label    label
	pods     map[string]*store.Entry // by name
}

// Of returns the Pods in a plan's snapshot that an object selects, by name. From then on they are followed.
func (x *Selected) Of(s *store.Snapshot, key storage.Key, selector labels.Selector) []*store.Entry {
	requirements, selects := selector.Requirements()
	if known := x.byKey[key]; !selects || known != nil && known.selector.String() != selector.String() {
		x.Forget(key)
	}
	if !selects {
		return nil
	}
	if x.byKey[key] == nil {
		x.add(s, &selection{key: key, selector: selector, label: x.rarest(key.Namespace, requirements), pods: map[string]*store.Entry{}})
	}
	return slices.SortedFunc(maps.Values(x.byKey[key].pods), (*store.Entry).Compare)
}

// rarest returns the required label under which the fewest selections are filed.
func (x *Selected) rarest(namespace string, requirements labels.Requirements) label {
	best := label{namespace: namespace}
	for _, r := range requirements {
		if value, ok := labels.NewSelector().Add(r).RequiresExactMatch(r.Key()); ok {
			if l := (label{namespace, r.Key(), value}); best.name == "" || len(x.byLabel[l]) < len(x.byLabel[best]) {
				best = l
			}
		}
	}
	return best
}

func (x *Selected) add(s *store.Snapshot, n *selection) {
	for pod := range s.Range(Pods, n.key.Namespace, storage.Key{}) {
		if n.selector.Matches(pod.Labels()) {
			n.pods[pod.Key.Name] = pod
		}
	}
	if x.byKey == nil {
		x.byKey, x.byLabel = map[storage.Key]*selection{}, map[label]map[*selection]bool{}
	}
	if x.byLabel[n.label] == nil {
		x.byLabel[n.label] = map[*selection]bool{}
	}
	x.byKey[n.key], x.byLabel[n.label][n] = n, true
}

// Forget stops following the Pods of an object.
func (x *Selected) Forget(key storage.Key) {
	if known := x.byKey[key]; known != nil {
		delete(x.byKey, key)
		delete(x.byLabel[known.label], known)
		if len(x.byLabel[known.label]) == 0 {
			delete(x.byLabel, known.label)
		}
	}
}

// Observe takes in a Pod's change. For each object that selected or selects the Pod, it calls
// changed with the Pod before and after. Either is nil if the object did or does not select it.
func (x *Selected) Observe(c store.Change, changed func(key storage.Key, before, after *store.Entry)) {
	if len(x.byKey) == 0 {
		return
	}
	name, seen := control.KeyOf(c).Name, map[*selection]bool{}
	visit := func(l label) {
		for n := range x.byLabel[l] {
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
	for _, pod := range [...]*store.Entry{c.Before, c.After} {
		if pod != nil {
			visit(label{namespace: pod.Key.Namespace})
			for key, value := range pod.AllLabels() {
				visit(label{pod.Key.Namespace, key, value})
			}
		}
	}
}
