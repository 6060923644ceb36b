package pods

import (
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/usage"
)

// resizable refuses to resize the pods that cannot be, and reports whether this one can.
func resizable(pod, old rule.Value) bool {
	switch {
	case old.At("metadata", "annotations").Has(mirrorAnnotation):
		pod.Entry("").Forbidden("static pods cannot be resized")
	case old.At("spec", "os", "name").Is("windows"):
		pod.Entry("").Forbidden("windows pods cannot be resized")
	case old.At("spec").Has("resources"):
		pod.Entry("").Forbidden("pods with pod-level resources cannot be resized")
	default:
		return true
	}
	return false
}

// validateResize checks a write to the subresource resize, which has changed only resources and resize policies.
func validateResize(pod, old rule.Value) {
	spec, before := pod.At("spec"), old.At("spec")
	if class := usage.QOSClass(spec); !old.At("status", "qosClass").Is(class) {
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
	for i := range spec.At("containers").Len() {
		others = resized(spec.At("containers").Item(i), old.At("containers").Item(i)) || others
	}
	if others {
		spec.Forbidden("only cpu and memory resources are mutable")
	}
	for i := range spec.At("initContainers").Len() {
		switch c, before := spec.At("initContainers").Item(i), old.At("initContainers").Item(i); {
		case !c.At("restartPolicy").Is("Always"):
			spec.With(c.V).Frozen(before, "resources for non-sidecar init containers are immutable")
		case resized(c, before):
			spec.Forbidden("only cpu and memory resources for sidecar containers are mutable")
		}
	}
}

// resized checks that a container keeps its resources, and reports whether anything but cpu and memory changed.
// As on the reference, a list of resources that the container did not have may bring any, and one
// that had claims counts as changed.
func resized(c, old rule.Value) (others bool) {
	for _, side := range []string{"requests", "limits"} {
		list, before := c.At("resources", side), old.At("resources", side)
		if len(list.Present(before.Keys()...)) < before.Len() {
			list.Forbidden("resource " + side + " cannot be removed")
		}
		others = others || before.Set() && !list.EqualBut(before, "cpu", "memory")
	}
	return others || !c.At("resizePolicy").Equal(old.At("resizePolicy")) || old.At("resources").Has("claims")
}
