package quota

import (
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/object/usage"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/internal/state/tally"
	"github.com/coracle-k8s/coracle/storage"
)

// A meter adds up what the objects of one resource use in one namespace.
type meter struct {
	mu      sync.Mutex // guards the fields below
	objects tally.Tally[*footprint]
	// groups hold the objects that are in the same scopes, and so count for the same quotas.
	groups map[string]*group
}

type group struct {
	scopes  scopes
	objects int
	sums    map[term]resource.Quantity
}

// A term keeps quantities of different notations apart, so that the
// notation of a total depends on what is stored, and not on what once was.
type term struct {
	name   string
	format resource.Format
}

func newMeter(namespace, stored, resource string) *meter {
	m := &meter{groups: map[string]*group{}}
	m.objects = tally.Tally[*footprint]{Resource: stored, Namespace: namespace, Count: m.count}
	if sized(resource) {
		m.objects.Read = func(e *store.Entry) (*footprint, error) {
			o, err := registry.Decode(e)
			return footprintOf(resource, o), err
		}
	} else {
		one := footprintOf(resource, nil)
		m.objects.Read = func(*store.Entry) (*footprint, error) { return one, nil }
	}
	return m
}

func (m *meter) count(f *footprint, sign int) {
	key := f.scopes.key()
	g := m.groups[key]
	if g == nil {
		g = &group{scopes: f.scopes, sums: map[term]resource.Quantity{}}
		m.groups[key] = g
	}
	for name, quantity := range f.uses {
		t := term{name, quantity.Format}
		sum := g.sums[t]
		if sign > 0 {
			sum.Add(quantity.DeepCopy())
		} else {
			sum.Sub(quantity.DeepCopy())
		}
		g.sums[t] = sum
		if sum.IsZero() {
			delete(g.sums, t)
		}
	}
	g.objects += sign
	if g.objects == 0 {
		delete(m.groups, key)
	}
}

// read returns what is used, in the Store's latest state, of the names that a quota limits.
func (m *meter) read(s *store.Store, quota object) (usage.List, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.objects.Update(s); err != nil {
		return nil, err
	}
	groups := slices.DeleteFunc(slices.Collect(maps.Values(m.groups)), func(g *group) bool { return !g.scopes.in(quota) })
	total := usage.List{}
	for name := range jsonx.Map(quota, "spec", "hard") {
		var sum resource.Quantity
		for _, format := range [...]resource.Format{resource.BinarySI, resource.DecimalSI, resource.DecimalExponent} {
			for _, g := range groups {
				if part, found := g.sums[term{name, format}]; found {
					sum.Add(part.DeepCopy())
				}
			}
		}
		total[name] = sum
	}
	return total, nil
}

// used returns what the objects of one resource use of a quota.
func (k *keeper) used(quota object, resource string) (usage.List, error) {
	found := k.Registry.FindStored(k.Store.Snapshot(), resource)
	if found == nil {
		return usage.List{}, nil
	}
	return k.meterOf(refOf(quota).Namespace, found.Stored, resource).read(k.Store, quota)
}

func (k *keeper) meterOf(namespace, stored, resource string) *meter {
	k.mu.Lock()
	defer k.mu.Unlock()
	m := k.meters[namespace][resource]
	if m == nil {
		m = newMeter(namespace, stored, resource)
		if k.meters[namespace] == nil {
			k.meters[namespace] = map[string]*meter{}
		}
		k.meters[namespace][resource] = m
		k.dropIdle(namespace) // the last quota may just have gone
	}
	return m
}

// dropIdle forgets the meters of a namespace if it has no quota. The caller holds k.mu.
func (k *keeper) dropIdle(namespace string) {
	for range k.Store.Snapshot().Range(quotas, namespace, storage.Key{}) {
		return
	}
	delete(k.meters, namespace)
}
