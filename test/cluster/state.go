package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A state has an object for each line that is compared, by a name such as "Pod web-#1-*".
type state = object

// A census collects objects whose names may be equal: it counts them by name and JSON.
type census map[string]map[string]int

func (c census) add(name string, o object, count int) {
	if c[name] == nil {
		c[name] = map[string]int{}
	}
	c[name][encode(o)] += count
}

// state names the unequal objects of one name in an order that depends only on their content.
func (c census) state() state {
	all := state{}
	for name, variants := range c {
		for i, variant := range sortedKeys(variants) {
			o, key := decode(variant), name
			if count := variants[variant]; count > 1 {
				o["count"] = float64(count)
			}
			if i > 0 {
				key = fmt.Sprint(name, " ~", i+1)
			}
			all[key] = o
		}
	}
	return all
}

// state returns the scenario's state as it is compared, with the lines about the step's order.
func (s *session) state(order map[string][]string) state {
	all := census{}
	objects := s.find(func(o object) bool { return s.owns(o) && kindOf(o) != "Event" })
	s.catchUp()
	sharing := map[string][]string{}
	for _, o := range objects {
		name := s.names.replace(nameOf(o))
		all.add(kindOf(o)+" "+name, s.normal(o), 1)
		if node := text(o, "spec", "nodeName"); node != "" && s.Placement == "spread" {
			sharing[node] = append(sharing[node], name)
		}
	}
	for _, pods := range sharing {
		all.add("Spread", object{"pods": strings.Join(slices.Sorted(slices.Values(pods)), " ")}, 1)
	}
	for _, name := range s.history.made {
		all.add("Made "+s.names.replace(name), object{}, 1)
	}
	for name, lines := range order {
		all.add(name, object{"steps": s.names.replace(strings.Join(lines, "; "))}, 1)
	}
	for _, answer := range s.answers {
		all.add("Answer "+s.names.replace(answer), object{}, 1)
	}
	result := all.state()
	for line := range s.history.events {
		result["Event "+s.normalText(s.names.hideNodes(line, s.Placement))] = object{}
	}
	return result
}

// schedulerPattern finds a message of the scheduler that counts nodes.
var schedulerPattern = regexp.MustCompile(`0/\d+ nodes are available.*`)

func (s *session) normalText(text string) string {
	if s.OwnNodes > 0 {
		text = schedulerPattern.ReplaceAllString(text, "<no node fits>")
	}
	if s.provisioner != "" {
		text = strings.ReplaceAll(text, s.provisioner, "<provisioner>")
	}
	return s.names.replace(text)
}

// normal returns the part of an object that is compared, with stand-ins for what is generated.
func (s *session) normal(original object) object {
	o := clone(original)
	meta, spec, status := child(o, "metadata"), child(o, "spec"), child(o, "status")
	if observed := number(status, "observedGeneration"); observed > 0 {
		status["observedGeneration"] = currency(observed, original)
	}
	if status["conditions"] != nil {
		conditions := object{}
		for _, c := range items(status, "conditions") {
			if observed := number(c, "observedGeneration"); observed > 0 {
				child(c)["observedGeneration"] = currency(observed, original)
			}
			conditions[text(c, "type")] = c
			drop(child(c), "type", "lastTransitionTime", "lastUpdateTime", "lastProbeTime", "lastHeartbeatTime")
		}
		status["conditions"] = conditions
	}
	drop(o, "kind", "apiVersion")
	drop(meta, "name", "namespace", "uid", "resourceVersion", "generation", "creationTimestamp")
	hidden := true // whether the object names nodes that were a free choice
	switch kindOf(original) {
	case "Pod":
		reducePod(o)
		hidden = false
		for key, holder := range map[string]object{"nodeName": spec, "nominatedNodeName": child(o, "status")} {
			if holder[key] != nil && !s.names.placed[uidOf(original)] {
				holder[key] = s.names.hideNodes(text(holder, key), s.Placement)
			}
		}
	case "Node":
		o = object{"spec": only(spec, "taints", "unschedulable"), "ready": at(status, "conditions", "Ready", "status")}
	case "Service":
		drop(status, "loadBalancer")
	case "Endpoints", "EndpointSlice":
		drop(child(meta, "annotations"), "endpoints.kubernetes.io/last-change-trigger-time")
	case "PersistentVolumeClaim":
		drop(status, "allocatedResources", "allocatedResourceStatuses")
		drop(child(meta, "annotations"), "volume.kubernetes.io/storage-resizer")
	case "PersistentVolume":
		drop(child(spec, "claimRef"), "resourceVersion")
		if by := annotation(o, provisionedBy); by != "" && by == s.provisioner {
			o["metadata"] = only(meta, "deletionTimestamp")
			o["spec"] = only(spec, "accessModes", "capacity", "claimRef", "persistentVolumeReclaimPolicy", "storageClassName", "volumeMode")
		}
	default:
		hidden = false
	}
	if hidden {
		o = decode(s.names.hideNodes(encode(o), s.Placement))
	}
	return merged(nil, child(s.normalValue("", o)))
}

func currency(observed int, o object) string {
	return []string{"behind", "current", "ahead"}[1+cmp.Compare(observed, number(o, "metadata", "generation"))]
}

// reducePod leaves out what a kubelet says in its own words, and what admission adds to every Pod.
func reducePod(pod object) {
	conditions := child(pod, "status", "conditions")
	drop(conditions, "Initialized", "ContainersReady", "PodReadyToStartContainers", "PodResizePending", "PodResizeInProgress")
	for name, c := range conditions {
		drop(child(c), "observedGeneration")
		if name == "Ready" {
			conditions[name] = only(child(c), "status")
		}
	}
	pod["status"] = only(child(pod, "status"), "phase", "reason", "conditions", "nominatedNodeName")

	spec := child(pod, "spec")
	isToken := func(volume any) bool { return strings.HasPrefix(text(volume, "name"), "kube-api-access-") }
	spec["volumes"] = slices.DeleteFunc(items(spec, "volumes"), isToken)
	for _, c := range slices.Concat(items(spec, "initContainers"), items(spec, "containers")) {
		child(c)["volumeMounts"] = slices.DeleteFunc(items(c, "volumeMounts"), isToken)
	}
	spec["tolerations"] = slices.DeleteFunc(items(spec, "tolerations"), func(t any) bool {
		return number(t, "tolerationSeconds") == 300 && strings.HasPrefix(text(t, "key"), "node.kubernetes.io/")
	})
}

// defaults are values that the server fills in, so that leaving them out loses nothing.
var defaults = object{
	"dnsPolicy": "ClusterFirst", "enableServiceLinks": true, "imagePullPolicy": "IfNotPresent", "preemptionPolicy": "PreemptLowerPriority",
	"priority": 0.0, "restartPolicy": "Always", "schedulerName": "default-scheduler", "serviceAccount": "default",
	"serviceAccountName": "default", "terminationGracePeriodSeconds": 30.0, "terminationMessagePath": "/dev/termination-log",
	"terminationMessagePolicy": "File", "progressDeadlineSeconds": 600.0, "revisionHistoryLimit": 10.0, "volumeMode": "Filesystem",
}

// unordered names the lists whose order means nothing.
var unordered = []string{"addresses", "endpoints", "finalizers", "notReadyAddresses", "ports", "subsets", "taints", "volumes"}

// normalValue returns nil for a value that is empty or the default.
func (s *session) normalValue(key string, value any) any {
	switch value := value.(type) {
	case object:
		result := object{}
		for key, item := range value {
			if item = s.normalValue(key, item); item != nil {
				result[s.names.replace(key)] = item
			}
		}
		if len(result) == 0 {
			return nil
		}
		return result
	case []any:
		if len(value) == 0 {
			return nil
		}
		result := make([]any, len(value))
		for i, item := range value {
			result[i] = s.normalValue("", item)
		}
		if slices.Contains(unordered, key) {
			slices.SortFunc(result, func(a, b any) int { return cmp.Compare(encode(a), encode(b)) })
		}
		return result
	}
	switch text, isText := value.(string); {
	case value == defaults[key]:
		return nil
	case key == "nodePort" || key == "healthCheckNodePort":
		return "<port>"
	case isText:
		return s.normalText(text)
	}
	return value
}
