package daemonset

import (
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// limits returns on how many nodes an update may run a second Pod, and how many it may leave without an available one.
func (p *plan) limits() (surge, unavailable int) {
	strategy := p.set.Spec.UpdateStrategy
	if strategy.Type != appsv1.RollingUpdateDaemonSetStrategyType || strategy.RollingUpdate == nil {
		return 0, 0
	}
	nodes := 0
	for _, node := range p.sites {
		if node.wanted {
			nodes++
		}
	}
	// Validation has refused what is neither a number nor a percentage.
	surge, _ = intstr.GetScaledValueFromIntOrPercent(strategy.RollingUpdate.MaxSurge, nodes, true)
	unavailable, _ = intstr.GetScaledValueFromIntOrPercent(strategy.RollingUpdate.MaxUnavailable, nodes, true)
	return surge, unavailable
}

// roll decides the next step of a rolling update. A Pod that is not available is replaced whatever the limits.
func (p *plan) roll() {
	if surge, unavailable := p.limits(); surge > 0 {
		p.createFirst(surge)
	} else {
		p.deleteFirst(unavailable)
	}
}

// deleteFirst deletes old Pods while fewer nodes than a limit are without an available one. A later plan replaces them.
func (p *plan) deleteFirst(room int) {
	var candidates []daemon
	for _, node := range p.sites {
		if !node.wanted && len(node.pods) == 0 {
			continue
		}
		switch fresh, old, others := sortOut(node.pods); {
		case others != nil || (fresh == nil) == (old == nil):
			room--
		case fresh != nil:
			if !fresh.available {
				room--
			}
		case old.available:
			candidates = append(candidates, *old)
		default:
			p.discard(*old)
			room--
		}
	}
	p.discard(candidates[:max(0, min(room, len(candidates)))]...)
}

// createFirst adds new Pods while fewer nodes than a limit have two. A later plan deletes the old ones.
func (p *plan) createFirst(room int) {
	var candidates []string
	for _, node := range p.sites {
		switch fresh, old, others := sortOut(node.pods); {
		case others != nil || fresh != nil && old != nil:
			room--
		case old == nil:
		case !node.wanted:
			p.discard(*old)
		case old.available:
			candidates = append(candidates, node.name)
		default:
			p.create = append(p.create, node.name)
		}
	}
	p.create = append(p.create, candidates[:max(0, min(room, len(candidates)))]...)
}
