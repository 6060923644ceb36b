package pods

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/usage"
)

// defaultPod fills in what templates get, and what only a Pod does.
func defaultPod(pod kind.Object) {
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
	defaultPodResources(spec)
	declare.Pair(status, "podIP", "podIPs", "ip")
	for _, c := range containerStatuses(status) {
		podspec.DropEmpty(jsonx.Map(c, "resources"), "limits", "requests", "claims")
		rule.RoundUp(jsonx.Map(c, "allocatedResources"), jsonx.Map(c, "resources", "limits"), jsonx.Map(c, "resources", "requests"))
	}
}

// request sets the request for a resource, of a container or of a pod's spec, unless there is one.
func request(holder kind.Object, name string, amount any) {
	if requests := jsonx.Ensure(holder, "resources", "requests"); requests[name] == nil {
		requests[name] = amount
	}
}

// defaultPodResources makes a pod that has limits of its own request what its containers do, or else those limits.
func defaultPodResources(spec kind.Object) {
	if !rule.Of(spec).At("resources", "limits").Given() && !rule.Of(spec).At("resources", "requests").Given() {
		return
	}
	for name, sum := range podspec.Total(rule.Of(spec), "limits") {
		if rule.HugePages(name) && jsonx.Get(spec, "resources", "requests", name) == nil {
			declare.Fill(jsonx.Ensure(spec, "resources", "limits"), name, sum.String())
		}
	}
	limits := jsonx.Map(spec, "resources", "limits")
	if len(limits) == 0 {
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
}

func prepare(_ context.Context, r *kind.Request) error {
	pod, old := r.Object, r.OldObject
	switch r.Subresource {
	case "status":
		prepareStatus(pod, old)
		return nil
	case "ephemeralcontainers":
		declare.Keep(jsonx.Map(pod, "metadata"), jsonx.Map(old, "metadata"), declare.AllMetadata()...)
	case "resize":
		keepAllButResources(pod, old)
	}
	podspec.DropDisabled(pod)
	if old == nil {
		r.Warnings = append(r.Warnings, prepareNew(pod, r.Now)...)
	}
	declare.Generation(pod, old, []string{"spec"})
	return nil
}

func prepareNew(object kind.Object, now time.Time) (warnings []string) {
	var report rule.Report
	pod := rule.Root(object, &report)
	object["status"] = kind.Object{"phase": "Pending", "qosClass": cmp.Or(jsonx.String(object, "status", "qosClass"), usage.QOSClass(pod.At("spec")))}
	if pod.At("spec", "schedulingGates").Given() {
		setCondition(object, now, kind.Object{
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

func prepareStatus(pod, old kind.Object) {
	declare.Keep(jsonx.Map(pod, "metadata"), jsonx.Map(old, "metadata"), "ownerReferences", "deletionTimestamp")
	status, before := jsonx.Ensure(pod, "status"), jsonx.Map(old, "status")
	// Clients that do not know these fields would erase them.
	for _, key := range []string{"qosClass", "observedGeneration"} {
		if status[key] == nil {
			declare.Keep(status, before, key)
		}
	}
	keepObservedGenerations(jsonx.Maps(status, "conditions"), jsonx.Maps(before, "conditions"))
	delete(status, "extendedResourceClaimStatus") // switched off, as is the health of resources
	for _, c := range containerStatuses(status) {
		delete(c, "allocatedResourcesStatus")
	}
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
func keepAllButResources(pod, old kind.Object) {
	asked := jsonx.Map(pod, "spec")
	declare.Keep(pod, old, "spec", "status")
	declare.Keep(jsonx.Map(pod, "metadata"), jsonx.Map(old, "metadata"), declare.AllMetadata()...)
	spec := jsonx.Map(pod, "spec")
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
