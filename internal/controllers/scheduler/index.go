package scheduler

// add changes a count, and keeps no count of zero.
func add[K comparable](counts map[K]int, key K, n int) {
	if counts[key] += n; counts[key] == 0 {
		delete(counts, key)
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
	if value, ok := n.label(t.key); ok {
		return t.counts[value]
	}
	return 0
}
