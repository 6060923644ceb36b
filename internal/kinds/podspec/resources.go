package podspec

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// Overhead checks what a pod needs besides its containers.
func Overhead(overhead rule.Value) {
	if overhead.Set() {
		new(pod).resources(overhead.With(map[string]any{"limits": overhead.V}), rule.Value.ContainerResourceName)
	}
}

func (p *pod) resources(r rule.Value, checkName func(at rule.Value, name string)) {
	if !r.Given() {
		return
	}
	limits, requests := r.At("limits"), r.At("requests")
	var hugePages, basics bool
	for _, list := range []rule.Value{limits, requests} {
		for name, amount := range list.Entries() {
			checkName(amount, name)
			amount.ResourceAmount(name)
			basics = basics || name == "cpu" || name == "memory"
			if rule.HugePages(name) {
				hugePages = true
				wholePages(amount, name)
			}
		}
	}
	if hugePages && !basics {
		r.Forbidden("HugePages require cpu or memory")
	}
	for name, request := range requests.Entries() {
		switch limit := limits.At(name); {
		case !limit.Set() && !rule.Overcommitted(name):
			limits.Required("Limit must be set for non overcommitable resources")
		case !limit.Set():
		case !rule.Overcommitted(name) && request.Cmp(limit) != 0:
			requests.With(request.V).Invalidf("must be equal to %s limit of %s", name, limit)
		case request.Cmp(limit) > 0:
			requests.With(request.V).Invalidf("must be less than or equal to %s limit of %s", name, limit)
		}
	}
	p.claimRefs(r.At("claims"))
}

func wholePages(amount rule.Value, name string) {
	page := amount.With(strings.TrimPrefix(name, "hugepages-"))
	if size := page.Quantity().Value(); size <= 0 || page.Fractional() || amount.Quantity().Value()%size != 0 {
		amount.Invalidf("%s is not positive integer multiple of %s", amount, name)
	}
}

func (p *pod) claimRefs(refs rule.Value) {
	used, whole := rule.Seen{}, rule.Seen{}
	for ref := range refs.Items() {
		name, request := ref.With(ref.At("name").Str()), ref.At("request")
		if !name.Need() {
			continue
		}
		if !whole[name.Str()] {
			request.NonEmpty(rule.Label)
		}
		switch key := name.Str() + "/" + request.Str(); {
		case whole[name.Str()], !request.Given() && used[name.Str()]:
			name.Duplicate()
		case used.Again(key):
			name.With(key).Duplicate()
		}
		used[name.Str()] = true
		whole[name.Str()] = whole[name.Str()] || !request.Given()
		if !p.claims[name.Str()] {
			name.NotFoundIn("must be one of the names in pod.spec.resourceClaims" + p.claimNames())
		}
	}
}

// claimNames lists the pod's claims for an error, unless they are too many or too long to repeat in each.
func (p *pod) claimNames() string {
	if len(p.claims) == 0 {
		return " which is empty"
	}
	if len(p.claims) > 16 {
		return ""
	}
	names := slices.Sorted(maps.Keys(p.claims))
	if slices.ContainsFunc(names, func(name string) bool { return len(name) > 64 }) {
		return ""
	}
	return ": " + strings.Join(names, ", ")
}

// PodLevel reports whether a resource can be asked for by a pod as a whole.
func PodLevel(name string) bool { return name == "cpu" || name == "memory" || rule.HugePages(name) }

func (p *pod) podResources() {
	Overhead(p.spec.At("overhead"))
	r := p.spec.At("resources")
	if !r.Set() {
		return
	}
	if p.spec.At("os", "name").Is("windows") {
		r.Forbidden("may not be set for a windows pod")
		return
	}
	r.At("claims").Absent("claims may not be set for Resources at pod-level")
	p.resources(r, func(at rule.Value, name string) {
		if at.Passes(func() { at.ResourceName(name, nil, "") }) && !PodLevel(name) {
			at.With(name).Unsupported("cpu", "hugepages-", "memory")
		}
	})
	needed := Total(p.spec, "requests")
	for name, request := range r.At("requests").Entries() {
		if sum, ok := needed[name]; ok && sum.Cmp(*request.Quantity()) > 0 {
			request.Invalidf("must be greater than or equal to aggregate container requests of %s", &sum)
		}
	}
	for name, sum := range Total(p.spec, "limits") {
		if limit := r.At("limits").Entry(name); rule.HugePages(name) && limit.Set() && sum.Cmp(*limit.Quantity()) > 0 {
			limit.Invalidf("must be greater than or equal to aggregate container limits of %s", &sum)
		}
	}
	for c := range r.At("containers").With(p.spec.At("containers").V).Items() {
		for name, limit := range c.With(c.At("resources", "limits").V).Entries() {
			if bound := r.At("limits", name); bound.Set() && limit.Cmp(bound) > 0 {
				limit.At("limits").With(limit.V).Invalidf("must be less than or equal to pod limits of %.64s", bound)
			}
		}
	}
}

// Total returns the most of each resource that a pod's containers have at once, on the side "requests" or "limits".
func Total(spec rule.Value, side string) map[string]resource.Quantity {
	running, peak := map[string]resource.Quantity{}, map[string]resource.Quantity{}
	inits := spec.At("initContainers").Len()
	for c := range Containers(spec) {
		// An init container ends before the next one starts, unless it is a sidecar.
		stays := inits <= 0 || c.At("restartPolicy").Is("Always")
		inits--
		for name, amount := range c.At("resources", side).Entries() {
			sum := running[name].DeepCopy()
			sum.Add(*amount.Quantity())
			if stays {
				running[name] = sum
			}
			if most, ok := peak[name]; !ok || sum.Cmp(most) > 0 {
				peak[name] = sum
			}
		}
	}
	return peak
}
