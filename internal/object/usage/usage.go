// Package usage adds up the resources that pods and other objects ask for.
package usage

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A List is quantities by the names of their resources.
type List map[string]resource.Quantity

// Read returns the list at a path of a normalized object.
func Read(object map[string]any, path ...string) List {
	list := List{}
	for name, value := range jsonx.Map(object, path...) {
		text, _ := value.(string)
		if quantity, err := resource.ParseQuantity(text); err == nil {
			list[strings.Clone(name)] = quantity
		}
	}
	return list
}

// Count is a number as a quantity.
func Count(n int) resource.Quantity { return *resource.NewQuantity(int64(n), resource.DecimalSI) }

// Names are sorted.
func (l List) Names() []string { return slices.Sorted(maps.Keys(l)) }

// Text returns one quantity in its canonical form.
func (l List) Text(name string) string {
	quantity := l[name]
	return quantity.String()
}

// Value returns the list as a JSON value.
func (l List) Value() map[string]any {
	value := make(map[string]any, len(l))
	for name := range l {
		value[name] = l.Text(name)
	}
	return value
}

// Add adds other's quantities to l's.
func (l List) Add(other List) {
	for name, quantity := range other {
		sum := l[name].DeepCopy()
		sum.Add(quantity.DeepCopy())
		l[name] = sum
	}
}

// Raise lifts each of l's quantities to other's, where that is larger.
func (l List) Raise(other List) {
	for name, quantity := range other {
		if own, ok := l[name]; !ok || own.Cmp(quantity.DeepCopy()) < 0 {
			l[name] = quantity.DeepCopy()
		}
	}
}

// OfPod returns the most "requests" or "limits" that a pod's containers have at any one time.
// Init containers run one after the other, beside the sidecars that have started before them.
func OfPod(spec map[string]any, side string) List {
	total, sidecars, peak := List{}, List{}, List{}
	for _, c := range jsonx.Maps(spec, "containers") {
		total.Add(Read(c, "resources", side))
	}
	for _, c := range jsonx.Maps(spec, "initContainers") {
		own := Read(c, "resources", side)
		if jsonx.String(c, "restartPolicy") == "Always" {
			sidecars.Add(own)
			continue
		}
		own.Add(sidecars)
		peak.Raise(own)
	}
	total.Add(sidecars)
	total.Raise(peak)
	maps.Copy(total, Read(spec, "resources", side)) // the pod's own value replaces its containers' sum
	return total
}

// StorageClassOf returns a claim's class, and whether it names one, if only the empty one.
func StorageClassOf(claim map[string]any) (name string, named bool) {
	if name, named = jsonx.Get(claim, "metadata", "annotations", "volume.beta.kubernetes.io/storage-class").(string); named {
		return name, true
	}
	name, named = jsonx.Get(claim, "spec", "storageClassName").(string)
	return name, named
}
