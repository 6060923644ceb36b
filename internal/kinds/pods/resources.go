package pods

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/usage"
)

// request sets the request for a resource, of a container or of a pod's spec, unless there is one.
func request(holder kind.Object, name string, amount any) {
	if requests := jsonx.Ensure(holder, "resources", "requests"); requests[name] == nil {
		requests[name] = amount
	}
}

// defaultPodResources completes the resources of a pod that has some of its own. It requests what its containers do, or
// else its limits. Until 1.36 that takes a limit. Since 1.37 it also gets a limit wherever all its containers have one.
func defaultPodResources(r release.Release, spec kind.Object) {
	if own := rule.Of(spec).At("resources"); !own.At("limits").Given() && !own.At("requests").Given() {
		return
	}
	limited := podspec.Total(rule.Of(spec), "limits")
	for name, sum := range limited {
		if rule.HugePages(name) && jsonx.Get(spec, "resources", "requests", name) == nil {
			declare.Fill(jsonx.Ensure(spec, "resources", "limits"), name, sum.String())
		}
	}
	limits := jsonx.Map(spec, "resources", "limits")
	if len(limits) == 0 && r.Until(36) {
		return
	}
	for name, sum := range podspec.Total(rule.Of(spec), "requests") {
		if name == "cpu" || name == "memory" {
			request(spec, name, sum.String())
		}
	}
	for name, limit := range limits {
		if podspec.PodLevel(name) {
			request(spec, name, limit)
		}
	}
	if r.Since(37) {
		defaultPodLimits(spec, limited)
	}
}

func defaultPodLimits(spec kind.Object, limited map[string]resource.Quantity) {
	counts, containers := map[string]int{}, slices.Concat(jsonx.Maps(spec, "initContainers"), jsonx.Maps(spec, "containers"))
	for _, c := range containers {
		for name := range jsonx.Map(c, "resources", "limits") {
			counts[name]++
		}
	}
	for name, request := range rule.Of(spec).At("resources", "requests").Entries() {
		if limit, ok := limited[name]; ok && podspec.PodLevel(name) && counts[name] == len(containers) {
			if request.Quantity().Cmp(limit) > 0 {
				limit = *request.Quantity()
			}
			declare.Fill(jsonx.Ensure(spec, "resources", "limits"), name, limit.String())
		}
	}
}

// qosClass ranks a pod. Until 1.36 even empty resources of its own hide those of its containers.
func qosClass(spec rule.Value) string {
	own := spec.At("resources")
	if spec.Since(37) && !slices.ContainsFunc(append(own.At("limits").Keys(), own.At("requests").Keys()...), podspec.PodLevel) {
		spec = spec.With(spec.Without("resources"))
	}
	return usage.QOSClass(spec)
}
