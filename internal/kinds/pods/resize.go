package pods

import (
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// validateResize checks a write to the subresource resize, which has changed only resources and resize policies.
func validateResize(pod, old rule.Value) {
	spec, before := pod.At("spec"), old.At("spec")
	switch {
	case old.At("metadata", "annotations").Has(mirrorAnnotation):
		pod.Entry("").Forbidden("static pods cannot be resized")
		return
	case before.At("os", "name").Is("windows"):
		pod.Entry("").Forbidden("windows pods cannot be resized")
		return
	case before.Has("resources") || spec.Has("resources"):
		pod.Entry("").Forbidden("pods with pod-level resources cannot be resized")
		return
	}
	if class := qosClass(spec); !old.At("status", "qosClass").Is(class) {
		spec.With(old.At("status", "qosClass").V).Invalid("Pod QOS Class may not change as a result of resizing")
	}
	for status := range old.At("status", "containerStatuses").Items() {
		if status.At("state").Has("running") {
			if !status.Has("resources") {
				spec.Forbidden("Pod running on node without support for resize")
			}
			break
		}
	}
	if sameContainers(spec, before, "containers") && sameContainers(spec, before, "initContainers") {
		validateResources(spec, before)
	}
}

func sameContainers(spec, old rule.Value, key string) bool {
	list, before := spec.At(key), old.At(key)
	if list.Len() != before.Len() {
		list.Forbidden(key + " may not be added or removed on resize")
		return false
	}
	return list.Passes(func() {
		for i := range list.Len() {
			list.Item(i).At("name").Frozen(before.Item(i).At("name"), key+" may not be renamed or reordered on resize")
		}
	})
}

func validateResources(spec, old rule.Value) {
	others := false
	for _, list := range []string{"containers", "initContainers"} {
		for i := range spec.At(list).Len() {
			c, were := spec.At(list).Item(i), old.At(list).Item(i).At("resources")
			if list == "containers" || c.At("restartPolicy").Is("Always") {
				others = resized(c.At("resources"), were) || others
			} else if !c.At("resources").Equal(were) {
				spec.Forbidden("resources for non-sidecar init containers are immutable")
			}
		}
	}
	if others {
		spec.Forbidden("only cpu and memory resources are mutable")
	}
}

// resized checks that a container keeps its resources, and reports whether any but cpu and memory changed.
func resized(resources, old rule.Value) (others bool) {
	for _, side := range []string{"requests", "limits"} {
		list, before := resources.At(side), old.At(side)
		if len(list.Present(before.Keys()...)) < before.Len() {
			list.Forbidden("resource " + side + " cannot be removed")
		}
		others = others || !list.EqualBut(before, "cpu", "memory")
	}
	return others || !resources.At("claims").Equal(old.At("claims"))
}
