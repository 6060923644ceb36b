package quota

import (
	"maps"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/usage"
)

type object = map[string]any

const (
	pods     = "pods"
	services = "services"
	claims   = "persistentvolumeclaims"
	byClass  = ".storageclass.storage.k8s.io/"

	deviceClaims   = "resourceclaims.resource.k8s.io"
	devicesOfClass = ".deviceclass.resource.k8s.io/devices"
)

// resourceOf returns the resource whose objects use up what a quota names, or "".
func resourceOf(name string) string {
	if resource, ok := strings.CutPrefix(name, "count/"); ok {
		if resource == "events" || resource == "events.events.k8s.io" {
			return "" // no quota keeps a failure from being told
		}
		return resource
	}
	switch name {
	case pods, services, claims, "configmaps", "secrets", "replicationcontrollers", "resourcequotas":
		return name
	case "services.nodeports", "services.loadbalancers":
		return services
	case "requests.storage":
		return claims
	case "cpu", "memory", "ephemeral-storage", "limits.cpu", "limits.memory", "limits.ephemeral-storage":
		return pods
	}
	switch {
	case strings.HasSuffix(name, devicesOfClass):
		return deviceClaims
	case strings.Contains(name, byClass):
		return claims
	case strings.HasPrefix(name, "requests."), strings.HasPrefix(name, "hugepages-"):
		return pods
	}
	return ""
}

// A footprint is all that quotas need to know of an object.
type footprint struct {
	uses   usage.List
	scopes scopes
}

// scopes are those that an object is in, with its class for a scope that has one. Nil is in none.
type scopes map[string]string

// key is equal for equal scopes.
func (s scopes) key() string {
	var key strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s)) {
		key.WriteString(name + "=" + s[name] + " ")
	}
	return key.String()
}

// sized reports whether a resource's objects count for more than one each.
func sized(resource string) bool {
	return resource == pods || resource == services || resource == claims || resource == deviceClaims
}

func footprintOf(resource string, o object) *footprint {
	f := &footprint{uses: usage.List{"count/" + resource: usage.Count(1), resource: usage.Count(1)}}
	switch resource {
	case pods:
		f.addPod(o)
	case services:
		f.addService(jsonx.Map(o, "spec"))
	case claims:
		f.addClaim(o)
	case deviceClaims:
		f.addDevices(o)
	}
	return f
}

func (f *footprint) addPod(pod object) {
	spec := jsonx.Map(pod, "spec")
	f.scopes = podScopes(pod)
	if phase := jsonx.String(pod, "status", "phase"); phase == "Succeeded" || phase == "Failed" {
		delete(f.uses, pods)
		return
	}
	requests, limits := usage.OfPod(spec, "requests"), usage.OfPod(spec, "limits")
	for name, overhead := range usage.Read(spec, "overhead") {
		requests.Add(usage.List{name: overhead})
		if _, limited := limits[name]; limited {
			limits.Add(usage.List{name: overhead})
		}
	}
	for name, quantity := range requests {
		f.uses["requests."+name] = quantity
		if !strings.Contains(name, "/") {
			f.uses[name] = quantity
		}
	}
	for name, quantity := range limits {
		f.uses["limits."+name] = quantity
	}
}

func podScopes(pod object) map[string]string {
	spec, scopes := jsonx.Map(pod, "spec"), map[string]string{}
	either := func(scope string, in bool) {
		if !in {
			scope = "Not" + scope
		}
		scopes[scope] = ""
	}
	either("Terminating", spec["activeDeadlineSeconds"] != nil)
	either("BestEffort", jsonx.String(pod, "status", "qosClass") == "BestEffort")
	if class := jsonx.String(spec, "priorityClassName"); class != "" {
		scopes["PriorityClass"] = strings.Clone(class)
	}
	for _, side := range []string{"podAffinity", "podAntiAffinity"} {
		terms := jsonx.Maps(spec, "affinity", side, "requiredDuringSchedulingIgnoredDuringExecution")
		for _, weighted := range jsonx.Maps(spec, "affinity", side, "preferredDuringSchedulingIgnoredDuringExecution") {
			terms = append(terms, jsonx.Map(weighted, "podAffinityTerm"))
		}
		if slices.ContainsFunc(terms, func(term object) bool { return term["namespaces"] != nil || term["namespaceSelector"] != nil }) {
			scopes["CrossNamespacePodAffinity"] = ""
		}
	}
	return scopes
}

func (f *footprint) addService(spec object) {
	balancer, nodePorts := spec["type"] == "LoadBalancer", 0
	for _, port := range jsonx.Maps(spec, "ports") {
		if spec["type"] == "NodePort" || balancer && (spec["allocateLoadBalancerNodePorts"] != false || port["nodePort"] != nil) {
			nodePorts++
		}
	}
	f.uses["services.nodeports"] = usage.Count(nodePorts)
	if balancer {
		f.uses["services.loadbalancers"] = usage.Count(1)
	}
}

func (f *footprint) addClaim(claim object) {
	size := usage.Read(claim, "spec", "resources", "requests")
	size.Raise(usage.Read(claim, "status", "allocatedResources"))
	f.uses["requests.storage"] = size["storage"]
	if class, _ := usage.StorageClassOf(claim); class != "" {
		f.uses[class+byClass+claims], f.uses[class+byClass+"requests.storage"] = usage.Count(1), size["storage"]
	}
	if class := jsonx.String(claim, "spec", "volumeAttributesClassName"); class != "" {
		f.scopes = map[string]string{"VolumeAttributesClass": strings.Clone(class)}
	}
}

// addDevices counts the most devices of each class that a claim could be given.
func (f *footprint) addDevices(claim object) {
	const mostDevices = 32 // of one allocation
	for _, request := range jsonx.Maps(claim, "spec", "devices", "requests") {
		choices, most := jsonx.Maps(request, "firstAvailable"), usage.List{}
		if exactly := jsonx.Map(request, "exactly"); exactly != nil {
			choices = append(choices, exactly)
		}
		for _, choice := range choices {
			count, _ := jsonx.Int(choice, "count")
			if choice["allocationMode"] == "All" {
				count = mostDevices
			}
			most.Raise(usage.List{jsonx.String(choice, "deviceClassName") + devicesOfClass: usage.Count(int(count))})
		}
		f.uses.Add(most)
	}
}

// in reports whether an object is within all scopes of a quota.
func (s scopes) in(quota object) bool {
	for _, scope := range jsonx.Strings(quota, "spec", "scopes") {
		if _, in := s[scope]; !in {
			return false
		}
	}
	for _, term := range jsonx.Maps(quota, "spec", "scopeSelector", "matchExpressions") {
		class, in := s[jsonx.String(term, "scopeName")]
		operator := jsonx.String(term, "operator")
		if operator == "In" || operator == "NotIn" {
			in = in && slices.Contains(jsonx.Strings(term, "values"), class)
		}
		if in != (operator == "In" || operator == "Exists") {
			return false
		}
	}
	return true
}
