package workload

import (
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
)

// Sets holds a set for each key, and no empty one.
type Sets[K, V comparable] map[K]map[V]bool

// Add puts a value in a key's set.
func (s Sets[K, V]) Add(key K, value V) { put(s, key, value, true) }

// Remove takes a value out of a key's set.
func (s Sets[K, V]) Remove(key K, value V) { remove(s, key, value) }

func put[K, ID comparable, V any](groups map[K]map[ID]V, key K, id ID, value V) {
	if groups[key] == nil {
		groups[key] = map[ID]V{}
	}
	groups[key][id] = value
}

func remove[K, ID comparable, V any](groups map[K]map[ID]V, key K, id ID) {
	delete(groups[key], id)
	if len(groups[key]) == 0 {
		delete(groups, key)
	}
}

// A Label is one of the Pods of a namespace. Without a key it stands for all its Pods, and the zero Label for every Pod.
type Label struct{ Namespace, Key, Value string }

// LabelsOf yields the labels of a Pod, and the one for its namespace.
func LabelsOf(namespace string, podLabels iter.Seq2[string, string]) iter.Seq[Label] {
	return func(yield func(Label) bool) {
		for key, value := range podLabels {
			if !yield(Label{namespace, key, value}) {
				return
			}
		}
		yield(Label{Namespace: namespace})
	}
}

// Anchors returns the labels that all the Pods have which a selector selects in
// a namespace. If it asks for no single value, that is the one for the namespace.
func Anchors(namespace string, selector labels.Selector) (anchors []Label) {
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		if value, ok := labels.NewSelector().Add(r).RequiresExactMatch(r.Key()); ok {
			anchors = append(anchors, Label{namespace, r.Key(), value})
		}
	}
	if anchors == nil {
		return []Label{{Namespace: namespace}}
	}
	return anchors
}

// Rarest returns the first of the anchors that have the smallest crowd.
func Rarest(anchors []Label, crowd func(Label) int) Label {
	return slices.MinFunc(anchors, func(a, b Label) int { return crowd(a) - crowd(b) })
}

// An Index holds things that select Pods, by their ids, each under an anchor: one label that all its Pods have.
type Index[T any] map[Label]map[string]T

// Put files an item.
func (x Index[T]) Put(anchor Label, id string, item T) { put(x, anchor, id, item) }

// Remove undoes Put.
func (x Index[T]) Remove(anchor Label, id string) { remove(x, anchor, id) }

// Near yields the items that may select a Pod.
func (x Index[T]) Near(namespace string, podLabels iter.Seq2[string, string]) iter.Seq[T] {
	return func(yield func(T) bool) {
		all := func(anchor Label) bool {
			for _, item := range x[anchor] {
				if !yield(item) {
					return false
				}
			}
			return true
		}
		if len(x) > 0 && all(Label{}) {
			LabelsOf(namespace, podLabels)(all)
		}
	}
}
