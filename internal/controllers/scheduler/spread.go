package scheduler

import (
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A spread is a topology spread constraint with the Pods that it counts.
type spread struct {
	corev1.TopologySpreadConstraint
	*census
}

// A hardSpread is one that a node must satisfy. Its numbers are those at the start of the attempt.
type hardSpread struct {
	spread
	domains map[string]int
	onNode  map[*node]int
	// emptiest is the domain with the fewest Pods, and runnerUp is the fewest in any other.
	emptiest         string
	fewest, runnerUp int
	// self is 1 if the Pod counts too.
	self int
}

func (a *attempt) prepareSpreads() {
	var hard []spread
	for _, c := range a.pod.Spec.TopologySpreadConstraints {
		selector := selectorOf(c.LabelSelector)
		for _, key := range c.MatchLabelKeys {
			if value, ok := a.pod.Labels[key]; ok {
				selector = narrow(selector, labels.SelectorFromValidatedSet(labels.Set{key: value}))
			}
		}
		if s := (spread{c, a.spreadCensus(selector)}); c.WhenUnsatisfiable == corev1.DoNotSchedule {
			hard = append(hard, s)
		} else {
			a.softSpreads = append(a.softSpreads, s)
		}
	}
	for _, s := range hard {
		a.hardSpreads = append(a.hardSpreads, a.survey(s, hard))
		a.listen(skew, topic{podCame, s.id}, topic{podLeft, s.id})
	}
	if len(a.pod.Spec.TopologySpreadConstraints) > 0 {
		return
	}
	if siblings := a.siblings(); !siblings.Empty() {
		c := a.spreadCensus(siblings)
		a.softSpreads = []spread{
			{corev1.TopologySpreadConstraint{TopologyKey: corev1.LabelHostname, MaxSkew: 3}, c},
			{corev1.TopologySpreadConstraint{TopologyKey: corev1.LabelTopologyZone, MaxSkew: 5}, c},
		}
	}
}

func (a *attempt) spreadCensus(selector labels.Selector) *census {
	if selector.Empty() {
		selector = labels.Nothing() // as in Kubernetes, a constraint that selects every Pod counts none
	}
	return a.census(clause{pods: selector, namespaces: []string{a.pod.Namespace}, live: true})
}

func narrow(selector, by labels.Selector) labels.Selector {
	requirements, _ := by.Requirements()
	return selector.Add(requirements...)
}

// A service is the selector of a Service.
type service struct{ labels.Set }

func (s *scheduler) observeService(c store.Change) {
	read := func(e *store.Entry) (anchor workload.Label, selector labels.Set) {
		if e != nil {
			selector = workload.Read[corev1.Service](e).Spec.Selector
		}
		if len(selector) == 0 {
			return anchor, nil
		}
		key := slices.Min(slices.Collect(maps.Keys(selector)))
		return workload.Label{Namespace: e.Key.Namespace, Key: key, Value: selector[key]}, selector
	}
	if anchor, selector := read(c.Before); selector != nil {
		s.services.Remove(anchor, c.Before.Key.Name)
	}
	if anchor, selector := read(c.After); selector != nil {
		s.services.Put(anchor, c.After.Key.Name, &service{selector})
	}
}

// siblings selects the Pods among which one without constraints is spread: those of its controller and of all its Services.
func (a *attempt) siblings() labels.Selector {
	shared := labels.Set{}
	for s := range a.services.Near(a.pod.Namespace, maps.All(a.pod.Labels)) {
		if labels.ValidatedSetSelector(s.Set).Matches(labels.Set(a.pod.Labels)) {
			maps.Copy(shared, s.Set)
		}
	}
	selector, owner := labels.SelectorFromValidatedSet(shared), workload.ControllerOf(a.pod.entry)
	key := storage.Key{Namespace: a.pod.Namespace, Name: owner.Name}
	switch owner.APIVersion + " " + owner.Kind {
	case "v1 ReplicationController":
		key.Resource = workload.ReplicationControllers
	case "apps/v1 ReplicaSet":
		key.Resource = workload.ReplicaSets
	case "apps/v1 StatefulSet":
		key.Resource = workload.StatefulSets
	default:
		return selector
	}
	if e := a.snapshot.Get(key); e != nil {
		selector = narrow(selector, workload.SelectorOf(e))
	}
	return selector
}

// eligible reports whether a node counts for one of some constraints.
func (a *attempt) eligible(n *node, s spread, all []spread) bool {
	if n.Node == nil || a.lacksTopology(n, all) {
		return false
	}
	if p := s.NodeAffinityPolicy; (p == nil || *p == corev1.NodeInclusionPolicyHonor) && !workload.MatchesNode(&a.pod.Spec, n.Node) {
		return false
	}
	p := s.NodeTaintsPolicy
	return p == nil || *p == corev1.NodeInclusionPolicyIgnore || !repelled(a.pod, n.Node)
}

// lacksTopology reports whether a node lacks a label by which the Pod has asked to be spread.
func (a *attempt) lacksTopology(n *node, all []spread) bool {
	return len(a.pod.Spec.TopologySpreadConstraints) > 0 && slices.ContainsFunc(all, func(s spread) bool {
		_, ok := n.label(s.TopologyKey)
		return !ok
	})
}

func (a *attempt) survey(s spread, all []spread) hardSpread {
	h := hardSpread{spread: s, domains: map[string]int{}, onNode: maps.Clone(s.byNode), fewest: math.MaxInt, runnerUp: math.MaxInt}
	if a.selects(a.pod.Pod, s.clauses...) {
		h.self = 1
	}
	for _, n := range a.ring {
		if a.eligible(n, s, all) {
			h.domains[n.Labels[s.TopologyKey]] += s.byNode[n]
		}
	}
	for domain, count := range h.domains {
		if count < h.fewest {
			h.emptiest, h.fewest, h.runnerUp = domain, count, h.fewest
		} else {
			h.runnerUp = min(h.runnerUp, count)
		}
	}
	if s.MinDomains != nil && len(h.domains) < int(*s.MinDomains) {
		h.fewest, h.runnerUp = 0, 0
	}
	return h
}

func (a *attempt) checkSpreads(n *node) verdict {
	const reason = "node(s) didn't match pod topology spread constraints"
	for i := range a.hardSpreads {
		h := &a.hardSpreads[i]
		domain, ok := n.label(h.TopologyKey)
		if !ok {
			return a.refuse(skew, final, reason+" (missing required label)")
		}
		// Pods may have been put on this node or taken off it on trial.
		count, elsewhere := h.domains[domain]+h.byNode[n]-h.onNode[n], h.fewest
		if domain == h.emptiest {
			elsewhere = h.runnerUp
		}
		if count+h.self-min(count, elsewhere) > int(h.MaxSkew) {
			return a.refuse(skew, curable, reason)
		}
	}
	return verdict{}
}

// crowding returns how to count the Pods of a soft constraint around a node, and how many domains some nodes are in.
func (a *attempt) crowding(s spread, nodes []*node) (around func(*node) int, domains int) {
	if s.TopologyKey == corev1.LabelHostname {
		return func(n *node) int { return s.byNode[n] }, len(nodes)
	}
	seen, labelled := map[string]bool{}, false
	for _, n := range nodes {
		value, ok := n.label(s.TopologyKey)
		seen[value], labelled = true, labelled || ok
	}
	spec := &a.pod.Spec
	if !labelled || len(spec.TopologySpreadConstraints)+len(spec.NodeSelector) == 0 && workload.RequiredNodeAffinity(spec) == nil {
		return s.over(s.TopologyKey).around, len(seen)
	}
	t := topology{s.TopologyKey, map[string]int{}}
	for n, count := range s.byNode {
		if a.eligible(n, s, a.softSpreads) {
			t.counts[n.Labels[t.key]] += count
		}
	}
	return t.around, len(seen)
}

// scoreSpreads gives 100 to the least crowded nodes. A Pod weighs more in a
// topology of many domains, and a large maxSkew makes the differences smaller.
func (a *attempt) scoreSpreads(nodes []*node, scores []int64) {
	counted := slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return a.lacksTopology(n, a.softSpreads) })
	if len(a.softSpreads) == 0 || len(counted) == 0 {
		return
	}
	crowds := make([]float64, len(counted))
	for _, s := range a.softSpreads {
		around, domains := a.crowding(s, counted)
		weight := math.Log(float64(domains + 2))
		for i, n := range counted {
			if _, ok := n.label(s.TopologyKey); ok {
				crowds[i] += float64(around(n))*weight + float64(s.MaxSkew-1)
			}
		}
	}
	least, most := int64(math.Round(slices.Min(crowds))), int64(math.Round(slices.Max(crowds)))
	for i, n := range nodes {
		if len(counted) == 0 || counted[0] != n {
			continue
		}
		scores[i] = topScore
		if most > 0 {
			scores[i] = topScore * (most + least - int64(math.Round(crowds[0]))) / most
		}
		counted, crowds = counted[1:], crowds[1:]
	}
}
