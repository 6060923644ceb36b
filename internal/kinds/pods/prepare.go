package pods

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// defaultPod fills in what templates get, and what only a Pod does.
func defaultPod(_ context.Context, r *kind.Request) {
	pod := r.Object
	podspec.Default(pod)
	spec, status := jsonx.Map(pod, "spec"), jsonx.Map(pod, "status")
	declare.Fill(spec, "enableServiceLinks", true)
	if grace, _ := jsonx.Int(spec, "terminationGracePeriodSeconds"); grace < 0 {
		spec["terminationGracePeriodSeconds"] = int64(1)
	}
	for _, c := range append(jsonx.Maps(spec, "containers"), jsonx.Maps(spec, "initContainers")...) {
		for name, limit := range jsonx.Map(c, "resources", "limits") {
			request(c, name, limit)
		}
		if jsonx.Bool(spec, "hostNetwork") {
			for _, port := range jsonx.Maps(c, "ports") {
				declare.Fill(port, "hostPort", int(rule.Of(port).At("containerPort").Int()))
			}
		}
	}
	if r.Release.Until(36) { // later releases wait until admission has changed the containers
		defaultPodResources(r.Release, spec)
	}
	rule.RoundUp(jsonx.Map(status, "allocatedResources"), jsonx.Map(status, "resources", "limits"), jsonx.Map(status, "resources", "requests"))
	podspec.DropEmpty(jsonx.Map(status, "resources"), "limits", "requests", "claims")
	declare.Pair(status, "podIP", "podIPs", "ip")
	for _, c := range containerStatuses(status) {
		podspec.DropEmpty(jsonx.Map(c, "resources"), "limits", "requests", "claims")
		rule.RoundUp(jsonx.Map(c, "allocatedResources"), jsonx.Map(c, "resources", "limits"), jsonx.Map(c, "resources", "requests"))
	}
}

func gates() declare.Gates {
	const containers = "status.initContainerStatuses|containerStatuses|ephemeralContainerStatuses."
	return append(podspec.Gates(),
		declare.OnSince(36, "status.extendedResourceClaimStatus"),
		declare.OnSince(36, "status.resources", "status.allocatedResources"),
		declare.OnSince(36, containers+"allocatedResourcesStatus"),
		declare.Off("status.nodeAllocatableResourceClaimStatuses", "status.volumeHealth", containers+"volumeMounts.volumeStatus"),
	)
}

func prepare(gates declare.Gates, r *kind.Request) error {
	pod, old := r.Object, r.OldObject
	switch r.Subresource {
	case "status":
		prepareStatus(r)
		gates.Drop(r)
		return nil
	case "ephemeralcontainers":
		declare.Keep(jsonx.Map(pod, "metadata"), jsonx.Map(old, "metadata"), declare.AllMetadata()...)
	case "resize":
		keepAllButResources(r)
	}
	gates.Drop(r)
	if r.Release.Since(37) && (old == nil || r.Subresource == "resize") {
		defaultPodResources(r.Release, jsonx.Map(pod, "spec"))
	}
	if old == nil {
		r.Warnings = append(r.Warnings, prepareNew(r)...)
	}
	declare.Generation(pod, old, []string{"spec"})
	return nil
}

func prepareNew(r *kind.Request) (warnings []string) {
	object, report := r.Object, rule.Report{Release: r.Release}
	pod := rule.Root(object, &report)
	class := qosClass(pod.At("spec"))
	if pod.Until(34) {
		class = cmp.Or(jsonx.String(object, "status", "qosClass"), class)
	}
	object["status"] = kind.Object{"phase": "Pending", "qosClass": class}
	if pod.At("spec", "schedulingGates").Given() {
		setCondition(object, r.Now, kind.Object{
			"type": "PodScheduled", "status": "False", "reason": "SchedulingGated",
			"message": "Scheduling is blocked due to non-empty scheduling gates",
		})
	}
	for term := range podspec.AffinityTerms(pod.At("spec")) {
		narrow(term, pod.At("metadata", "labels"))
	}
	for constraint := range pod.At("spec", "topologySpreadConstraints").Items() {
		narrow(constraint, pod.At("metadata", "labels"))
	}
	podspec.AdoptAppArmor(pod)
	return report.Warnings
}

// narrow adds to a term's selector the pod's own values for the labels that the term names.
func narrow(term, labels rule.Value) {
	selector := term.At("labelSelector").Map()
	add := func(list, operator string) {
		for _, key := range term.At(list).Strings() {
			if selector != nil && labels.Has(key) && len(labels.At(key).Str()) <= 63 { // a longer one is refused
				selector["matchExpressions"] = append(jsonx.List(selector, "matchExpressions"),
					kind.Object{"key": key, "operator": operator, "values": []any{labels.At(key).V}})
			}
		}
	}
	add("matchLabelKeys", "In")
	add("mismatchLabelKeys", "NotIn")
}

func prepareStatus(r *kind.Request) {
	pod, old := r.Object, r.OldObject
	declare.Keep(jsonx.Map(pod, "metadata"), jsonx.Map(old, "metadata"), "ownerReferences", "deletionTimestamp")
	status, before := jsonx.Ensure(pod, "status"), jsonx.Map(old, "status")
	// Clients that do not know these fields would erase them.
	kept := []string{"qosClass", "observedGeneration"}
	if r.Release.Since(35) {
		kept = append(kept, "resourceClaimStatuses", "extendedResourceClaimStatus")
	}
	for _, key := range kept {
		if status[key] == nil {
			declare.Keep(status, before, key)
		}
	}
	podspec.DropEmpty(status, "resourceClaimStatuses") // an empty list is the way to clear it
	keepObservedGenerations(jsonx.Maps(status, "conditions"), jsonx.Maps(before, "conditions"))

}

// keepObservedGenerations gives each condition without a generation that of the old one of its type.
// Several conditions of one type are paired in order.
func keepObservedGenerations(conditions, old []kind.Object) {
	byType := map[string][]kind.Object{}
	for _, c := range old {
		name := jsonx.String(c, "type")
		byType[name] = append(byType[name], c)
	}
	for _, c := range conditions {
		name := jsonx.String(c, "type")
		if before := byType[name]; len(before) > 0 {
			byType[name] = before[1:]
			if c["observedGeneration"] == nil {
				declare.Keep(c, before[0], "observedGeneration")
			}
		}
	}
}

func containerStatuses(status kind.Object) []kind.Object {
	return slices.Concat(jsonx.Maps(status, "initContainerStatuses"), jsonx.Maps(status, "containerStatuses"), jsonx.Maps(status, "ephemeralContainerStatuses"))
}

// keepAllButResources undoes what a write to the subresource resize may not change.
func keepAllButResources(r *kind.Request) {
	pod, old := r.Object, r.OldObject
	asked := jsonx.Map(pod, "spec")
	declare.Keep(pod, old, "spec", "status")
	declare.Keep(jsonx.Map(pod, "metadata"), jsonx.Map(old, "metadata"), declare.AllMetadata()...)
	spec := jsonx.Map(pod, "spec")
	if r.Release.Since(37) && asked["resources"] != nil || r.Release.In(release.Span{Since: 36, Until: 36}) {
		declare.Keep(spec, asked, "resources")
	}
	for _, list := range []string{"containers", "initContainers"} {
		kept, wanted := jsonx.Maps(spec, list), jsonx.Maps(asked, list)
		if len(kept) != len(wanted) {
			declare.Keep(spec, asked, list) // for validation to refuse
			continue
		}
		for i := range kept {
			declare.Keep(kept[i], wanted[i], "name", "resources", "resizePolicy")
		}
	}
}

// setCondition adds or replaces a condition, whose time of transition moves only with its status.
func setCondition(pod kind.Object, now time.Time, condition kind.Object) {
	condition["lastProbeTime"], condition["lastTransitionTime"] = nil, source.Timestamp(now)
	conditions := jsonx.List(pod, "status", "conditions")
	for i, item := range conditions {
		if old, _ := item.(kind.Object); old["type"] == condition["type"] {
			if old["status"] == condition["status"] {
				condition["lastTransitionTime"] = old["lastTransitionTime"]
			}
			conditions[i] = condition
			return
		}
	}
	jsonx.Set(pod, append(conditions, condition), "status", "conditions")
}
