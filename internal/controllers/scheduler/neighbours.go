package scheduler

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// spareCensuses is how many censuses may be made before the first are dropped.
const spareCensuses = 1024

// neighbours knows where the Pods are that a selector selects, and where the Pods are whose terms select a Pod.
type neighbours struct {
	namespaces map[string]*store.Entry
	// placed holds the Pods on nodes.
	placed   workload.Sets[workload.Label, *pod]
	rules    workload.Index[*rule]
	censuses workload.Index[*census]
	// censusesLeft may be made before the next tidying.
	censusesLeft int
}

func newNeighbours() neighbours {
	return neighbours{map[string]*store.Entry{}, workload.Sets[workload.Label, *pod]{}, workload.Index[*rule]{}, workload.Index[*census]{}, spareCensuses}
}

// A clause selects Pods by their labels and their namespaces.
type clause struct {
	pods       labels.Selector
	namespaces []string
	// moreNamespaces is nil, or selects further ones.
	moreNamespaces labels.Selector
	// live leaves out the Pods that are being deleted.
	live bool
}

func selectorOf(selector *metav1.LabelSelector) labels.Selector {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return labels.Nothing()
	}
	return parsed
}

func clauseOf(owner *corev1.Pod, term corev1.PodAffinityTerm) clause {
	c := clause{pods: selectorOf(term.LabelSelector), namespaces: term.Namespaces}
	if term.NamespaceSelector != nil {
		c.moreNamespaces = selectorOf(term.NamespaceSelector)
	} else if len(c.namespaces) == 0 {
		c.namespaces = []string{owner.Namespace}
	}
	return c
}

// String is the same for equal clauses. The selectors of all and of nothing print alike, so Empty tells them apart.
func (c clause) String() string {
	text := fmt.Sprintf("%q %t %q %t", c.pods, c.pods.Empty(), c.namespaces, c.live)
	if c.moreNamespaces != nil {
		text += fmt.Sprintf(" %q %t", c.moreNamespaces, c.moreNamespaces.Empty())
	}
	return text
}

func (nb *neighbours) selects(pod *corev1.Pod, clauses ...clause) bool {
	for _, c := range clauses {
		if c.live && pod.DeletionTimestamp != nil || !c.pods.Matches(labels.Set(pod.Labels)) {
			return false
		}
		if slices.Contains(c.namespaces, pod.Namespace) {
			continue
		}
		if namespace := nb.namespaces[pod.Namespace]; c.moreNamespaces == nil || namespace == nil || !c.moreNamespaces.Matches(namespace.Labels()) {
			return false
		}
	}
	return true
}

// anchors returns labels that every Pod of a clause has. There is at least one.
func (c clause) anchors() []workload.Label {
	if len(c.namespaces) != 1 || c.moreNamespaces != nil {
		return []workload.Label{{}}
	}
	return workload.Anchors(c.namespaces[0], c.pods)
}

// find returns the item of a clause that has an id. If there is none, it returns the best anchor for it: the rarest.
func find[T any](nb *neighbours, x workload.Index[*T], c clause, id string) (*T, workload.Label) {
	anchors := c.anchors()
	for _, anchor := range anchors {
		if item := x[anchor][id]; item != nil {
			return item, anchor
		}
	}
	return nil, workload.Rarest(anchors, func(l workload.Label) int { return len(nb.placed[l]) + len(x[l]) })
}

// A census counts the Pods on nodes that meet all of some clauses. It is made at first need, and then kept up to date.
type census struct {
	id      string
	clauses []clause
	tally
}

func (s *scheduler) census(clauses ...clause) *census {
	id := fmt.Sprint(clauses)
	c, anchor := find(&s.neighbours, s.censuses, clauses[0], id)
	if c != nil {
		return c
	}
	c = &census{id, clauses, newTally()}
	s.censuses.Put(anchor, id, c)
	s.censusesLeft--
	candidates := maps.Keys(s.placed[anchor])
	if anchor == (workload.Label{}) {
		candidates = maps.Values(s.pods)
	}
	for p := range candidates {
		if p.node != nil && s.selects(p.Pod, clauses...) {
			c.add(p.node, 1)
		}
	}
	return c
}

func (nb *neighbours) censusesOf(pod *corev1.Pod) iter.Seq[*census] {
	return func(yield func(*census) bool) {
		for c := range nb.censuses.Near(pod.Namespace, maps.All(pod.Labels)) {
			if nb.selects(pod, c.clauses...) && !yield(c) {
				return
			}
		}
	}
}

// tidyCensuses drops, once many have been made, the censuses that no waiting Pod listens to.
func (s *scheduler) tidyCensuses() {
	if s.censusesLeft > 0 {
		return
	}
	s.censusesLeft = spareCensuses
	for anchor, all := range s.censuses {
		for id := range all {
			if s.topics[topic{podLeft, id}] == nil {
				s.censuses.Remove(anchor, id)
			} else {
				s.censusesLeft++
			}
		}
	}
}

func (s *scheduler) observeNamespace(name string, c store.Change) {
	if c.After == nil {
		delete(s.namespaces, name)
		return
	}
	s.namespaces[name] = c.After
	if c.Before == nil || maps.Equal(c.Before.LabelMap(), c.After.LabelMap()) {
		return
	}
	// Its Pods may meet other clauses than before.
	for anchor, all := range s.censuses {
		for id, census := range all {
			if slices.ContainsFunc(census.clauses, func(c clause) bool { return c.moreNamespaces != nil }) {
				s.censuses.Remove(anchor, id)
				s.announce(topic{podLeft, id})
			}
		}
	}
	for id := range s.rules[workload.Label{}] {
		s.announce(topic{podLeft, id})
	}
}

// A rule is a term of affinity or anti-affinity, which all Pods that have it share.
type rule struct {
	id     string
	anchor workload.Label
	clause
	topologyKey string
	required    bool
	// weight is negative for anti-affinity. That of a required term is 1 or -1.
	weight int64
	// users are all known Pods with the rule, and holders those on nodes.
	users   int
	holders tally
}

// forbids reports whether the rule is one of required anti-affinity.
func (r *rule) forbids() bool { return r.required && r.weight < 0 }

// holdRules returns a Pod's rules, which must be released.
func (nb *neighbours) holdRules(pod *corev1.Pod) (rules []*rule) {
	hold := func(term corev1.PodAffinityTerm, required bool, weight int64) {
		c := clauseOf(pod, term)
		id := fmt.Sprintf("%s %q %t %d", c, term.TopologyKey, required, weight)
		r, anchor := find(nb, nb.rules, c, id)
		if r == nil {
			r = &rule{id: id, anchor: anchor, clause: c, topologyKey: term.TopologyKey, required: required, weight: weight, holders: newTally()}
			nb.rules.Put(anchor, id, r)
		}
		r.users++
		rules = append(rules, r)
	}
	holdAll := func(terms *corev1.PodAffinity, sign int64) {
		if terms == nil {
			return
		}
		for _, term := range terms.RequiredDuringSchedulingIgnoredDuringExecution {
			hold(term, true, sign)
		}
		for _, term := range terms.PreferredDuringSchedulingIgnoredDuringExecution {
			hold(term.PodAffinityTerm, false, sign*int64(term.Weight))
		}
	}
	if affinity := pod.Spec.Affinity; affinity != nil {
		holdAll(affinity.PodAffinity, 1)
		holdAll((*corev1.PodAffinity)(affinity.PodAntiAffinity), -1)
	}
	return rules
}

func (nb *neighbours) releaseRules(rules []*rule) {
	for _, r := range rules {
		if r.users--; r.users == 0 {
			nb.rules.Remove(r.anchor, r.id)
		}
	}
}
