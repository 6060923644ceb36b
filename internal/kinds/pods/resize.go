package pods

import "github.com/coracle-k8s/coracle/internal/object/rule"

// resizable refuses to resize the pods that cannot be, and reports whether this one can.
func resizable(pod, old rule.Value) bool {
	switch {
	case old.At("metadata", "annotations").Has(mirrorAnnotation):
		pod.Entry("").Forbidden("static pods cannot be resized")
	case old.At("spec", "os", "name").Is("windows"):
		pod.Entry("").Forbidden("windows pods cannot be resized")
	case old.At("spec").Has("resources") && pod.Until(34):
		pod.Entry("").Forbidden("pods with pod-level resources cannot be resized")
	default:
		return true
	}
	return false
}

// validateResize checks a write to the subresource resize, which has changed only resources and resize policies.
func validateResize(pod, old rule.Value) {
	spec, before := pod.At("spec"), old.At("spec")
	if before.Has("resources") && pod.Until(35) {
		pod.Entry("").Forbidden("resize of pods with pod-level resources is forbidden when InPlacePodLevelResourcesVerticalScalingEnabled feature gate is disabled")
		return
	}
	resizedPod(spec, before)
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
	others := spec.Has("resources") && !spec.At("resources").Given() && !old.Has("resources")
	others = others && (spec.Until(35) || spec.Since(37)) // in 1.36 it changes the class instead
	for i := range spec.At("containers").Len() {
		others = resized(spec.At("containers").Item(i), old.At("containers").Item(i)) || others
	}
	if others {
		spec.Forbidden("only cpu and memory resources are mutable")
	}
	for i := range spec.At("initContainers").Len() {
		switch c, before := spec.At("initContainers").Item(i), old.At("initContainers").Item(i); {
		case spec.Since(36):
			if resized(c, before) {
				c.Forbidden("only cpu and memory resources for init or sidecar containers are mutable")
			}
		case !c.At("restartPolicy").Is("Always"):
			spec.With(c.V).Frozen(before, "resources for non-sidecar init containers are immutable")
		case !resized(c, before):
		case spec.Since(35):
			c.Forbidden("only cpu and memory resources for init or sidecar containers are mutable")
		default:
			spec.Forbidden("only cpu and memory resources for sidecar containers are mutable")
		}
	}
}

// resizedPod checks that a pod keeps the resources that it has as a whole, and changes only cpu and memory.
func resizedPod(spec, old rule.Value) {
	own, before := spec.At("resources"), old.At("resources")
	if before.Set() && !own.Set() {
		own.Forbidden("pod-level resources cannot be removed")
		return
	}
	others := !own.At("claims").Equal(before.At("claims"))
	for _, side := range []string{"requests", "limits"} {
		list := own.At(side)
		if len(list.Present(before.At(side).Keys()...)) < before.At(side).Len() {
			list.Forbidden("pod-level resource " + side + " cannot be removed")
		}
		others = others || !list.EqualBut(before.At(side), "cpu", "memory")
	}
	if others {
		spec.Forbidden("only cpu and memory resources are mutable at pod-level")
	}
}

// resized checks that a container keeps its resources, and reports whether anything but cpu and memory changed.
// On the reference of 1.34, a list of resources that the container did not have may bring any, and one
// that had claims counts as changed.
func resized(c, old rule.Value) (others bool) {
	for _, side := range []string{"requests", "limits"} {
		list, before := c.At("resources", side), old.At("resources", side)
		if len(list.Present(before.Keys()...)) < before.Len() {
			list.Forbidden("resource " + side + " cannot be removed")
		}
		others = others || (before.Set() || c.Since(35)) && !list.EqualBut(before, "cpu", "memory")
	}
	claims := old.At("resources", "claims")
	if c.Since(35) {
		others = others || !c.At("resources", "claims").Equal(claims)
	} else {
		others = others || claims.Set()
	}
	return others || !c.At("resizePolicy").Equal(old.At("resizePolicy"))
}
