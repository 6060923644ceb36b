package usage

import "github.com/coracle-k8s/coracle/internal/object/rule"

// QOSClass ranks a pod by how exactly it says what it needs.
func QOSClass(spec rule.Value) string {
	var all []rule.Value
	for _, list := range []string{"containers", "initContainers"} {
		for c := range spec.At(list).Items() {
			all = append(all, c.At("resources"))
		}
	}
	if own := spec.At("resources"); own.Set() {
		all = []rule.Value{own}
	}
	some, exact := false, true
	for _, resources := range all {
		for _, name := range []string{"cpu", "memory"} {
			limit, request := resources.At("limits", name), resources.At("requests", name)
			limited := limit.Quantity().Sign() > 0
			some = some || limited || request.Quantity().Sign() > 0
			exact = exact && limited && limit.Cmp(request) == 0
		}
	}
	switch {
	case !some:
		return "BestEffort"
	case exact:
		return "Guaranteed"
	}
	return "Burstable"
}
