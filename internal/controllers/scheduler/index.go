package scheduler

import (
	"iter"

	corev1 "k8s.io/api/core/v1"
)

// add changes a count, and keeps no count of zero.
func add[K comparable](counts map[K]int, key K, n int) {
	if counts[key] += n; counts[key] == 0 {
		delete(counts, key)
	}
}

// sets holds a set for each key, and no empty one.
type sets[K, V comparable] map[K]map[V]bool

func (s sets[K, V]) add(key K, value V) {
	if s[key] == nil {
		s[key] = map[V]bool{}
	}
	s[key][value] = true
}

func (s sets[K, V]) remove(key K, value V) {
	delete(s[key], value)
	if len(s[key]) == 0 {
		delete(s, key)
	}
}

// A label is one of the Pods of a namespace. Without a key it stands for all its Pods, and the zero label for every Pod.
type label struct{ namespace, key, value string }

// labelsOf yields the labels of a Pod, and the one for its namespace.
func labelsOf(pod *corev1.Pod) iter.Seq[label] {
	return func(yield func(label) bool) {
		for key, value := range pod.Labels {
			if !yield(label{pod.Namespace, key, value}) {
				return
			}
		}
		yield(label{namespace: pod.Namespace})
	}
}

// An index holds things that select Pods, by their ids, each under one label that all its Pods have.
type index[T any] map[label]map[string]T

func (x index[T]) put(anchor label, id string, item T) {
	if x[anchor] == nil {
		x[anchor] = map[string]T{}
	}
	x[anchor][id] = item
}

func (x index[T]) remove(anchor label, id string) {
	delete(x[anchor], id)
	if len(x[anchor]) == 0 {
		delete(x, anchor)
	}
}

// near yields the items that may select a Pod.
func (x index[T]) near(pod *corev1.Pod) iter.Seq[T] {
	return func(yield func(T) bool) {
		all := func(anchor label) bool {
			for _, item := range x[anchor] {
				if !yield(item) {
					return false
				}
			}
			return true
		}
		if len(x) > 0 && all(label{}) {
			labelsOf(pod)(all)
		}
	}
}

// A tally counts Pods by their nodes, and by the values that those have for a label: the domains of a topology.
type tally struct {
	byNode map[*node]int
	// byDomain has the topologies that have been asked for.
	byDomain map[string]map[string]int
}

func newTally() tally { return tally{map[*node]int{}, map[string]map[string]int{}} }

func (t tally) add(n *node, count int) {
	add(t.byNode, n, count)
	for key, domains := range t.byDomain {
		if value, ok := n.label(key); ok {
			add(domains, value, count)
		}
	}
}

// over returns the counts in a topology. They follow every later change.
func (t tally) over(key string) topology {
	if t.byDomain[key] == nil {
		t.byDomain[key] = map[string]int{}
		for n, count := range t.byNode {
			if value, ok := n.label(key); ok {
				add(t.byDomain[key], value, count)
			}
		}
	}
	return topology{key, t.byDomain[key]}
}

// A topology counts Pods by one label of their nodes.
type topology struct {
	key    string
	counts map[string]int
}

// around returns the count in a node's domain, which is zero if it is in none.
func (t topology) around(n *node) int {
	if value, ok := n.Labels[t.key]; ok {
		return t.counts[value]
	}
	return 0
}
