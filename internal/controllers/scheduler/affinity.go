package scheduler

import (
	"maps"
	"slices"
)

// affinities are the terms between a Pod and the others, in both directions.
type affinities struct {
	// wanted has, for each required term, the Pods that meet all of them.
	wanted []topology
	// leads is whether the Pod meets those terms itself, and so may be the first.
	leads bool
	// avoided are the Pods that it must not be near, and avoiders those that must not be near it.
	avoided, avoiders []topology
	preferred         []preference
}

type preference struct {
	topology
	weight int64
}

func (a *attempt) prepareAffinities() {
	var clauses []clause
	var keys []string
	for _, r := range a.pod.rules {
		switch {
		case r.forbids():
			c := a.census(r.clause)
			a.avoided = append(a.avoided, c.over(r.topologyKey))
			a.listen(podAffinity, topic{podLeft, c.id})
		case r.required:
			clauses, keys = append(clauses, r.clause), append(keys, r.topologyKey)
		default:
			a.preferred = append(a.preferred, preference{a.census(r.clause).over(r.topologyKey), r.weight})
		}
	}
	if clauses != nil {
		c := a.census(clauses...)
		for _, key := range keys {
			a.wanted = append(a.wanted, c.over(key))
		}
		a.leads = a.selects(a.pod.Pod, clauses...)
		a.listen(podAffinity, topic{podCame, c.id}, topic{podLeft, c.id})
	}
	for r := range a.rules.Near(a.pod.Namespace, maps.All(a.pod.Labels)) {
		if !a.selects(a.pod.Pod, r.clause) {
			continue
		}
		if holders := r.holders.over(r.topologyKey); r.forbids() {
			a.avoiders = append(a.avoiders, holders)
			a.listen(podAffinity, topic{podLeft, r.id})
		} else {
			a.preferred = append(a.preferred, preference{holders, r.weight})
		}
	}
}

func (a *attempt) checkAffinities(n *node) verdict {
	first := a.leads && !slices.ContainsFunc(a.wanted, func(t topology) bool { return len(t.counts) > 0 })
	for _, t := range a.wanted {
		if _, inDomain := n.label(t.key); !inDomain || t.around(n) == 0 && !first {
			return a.refuse(podAffinity, final, "node(s) didn't match pod affinity rules")
		}
	}
	occupied := func(t topology) bool { return t.around(n) > 0 }
	if slices.ContainsFunc(a.avoided, occupied) {
		return a.refuse(podAffinity, curable, "node(s) didn't match pod anti-affinity rules")
	}
	if slices.ContainsFunc(a.avoiders, occupied) {
		return a.refuse(podAffinity, curable, "node(s) didn't satisfy existing pods anti-affinity rules")
	}
	return verdict{}
}

// scoreAffinities gives 100 to the nodes with the best company, and 0 to those with the worst.
func (a *attempt) scoreAffinities(nodes []*node, scores []int64) {
	for i, n := range nodes {
		for _, p := range a.preferred {
			scores[i] += p.weight * int64(p.around(n))
		}
	}
	lowest := slices.Min(scores)
	for i := range scores {
		scores[i] -= lowest
	}
	stretch(scores)
}
