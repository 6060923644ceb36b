// Package podspec holds the rules of a pod's spec, for Pods and for every kind with a template of one.
package podspec

import (
	"iter"
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/kinds/claimspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// Containers yields a spec's init, ordinary and ephemeral containers.
func Containers(spec rule.Value) iter.Seq[rule.Value] {
	return func(yield func(rule.Value) bool) {
		for _, list := range []string{"initContainers", "containers", "ephemeralContainers"} {
			for c := range spec.At(list).Items() {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// Default fills in the spec of a pod or of a template, if there is one.
func Default(pod kind.Object) {
	if pod == nil {
		return
	}
	spec := jsonx.Ensure(pod, "spec")
	declare.Fill(spec, "dnsPolicy", "ClusterFirst")
	declare.Fill(spec, "restartPolicy", "Always")
	declare.Fill(spec, "schedulerName", "default-scheduler")
	declare.Fill(spec, "terminationGracePeriodSeconds", 30)
	security := jsonx.Ensure(spec, "securityContext")
	if jsonx.String(spec, "os", "name") != "windows" {
		DropEmpty(security, "supplementalGroups")
	}
	for _, key := range []string{"serviceAccountName", "serviceAccount"} {
		if name := jsonx.String(spec, key); name != "" {
			spec["serviceAccountName"], spec["serviceAccount"] = name, name
		}
	}
	rule.RoundUp(jsonx.Map(spec, "overhead"), jsonx.Map(spec, "resources", "limits"), jsonx.Map(spec, "resources", "requests"))
	DropEmpty(jsonx.Map(spec, "resources"), "limits", "requests")
	ordinary := len(jsonx.List(spec, "initContainers")) + len(jsonx.List(spec, "containers"))
	for c := range Containers(rule.Of(spec)) {
		defaultContainer(c.Map())
		if ordinary--; ordinary >= 0 { // an ephemeral container is refused even empty lists
			DropEmpty(jsonx.Map(c.Map(), "resources"), "limits", "requests", "claims")
		}
	}
	for _, volume := range jsonx.Maps(spec, "volumes") {
		defaultVolume(volume)
	}
}

// DropEmpty removes the lists and maps at some keys if they are empty. The codec keeps those that some rule refuses.
func DropEmpty(holder kind.Object, keys ...string) {
	for _, key := range keys {
		if !rule.Of(holder).At(key).Given() {
			delete(holder, key)
		}
	}
}

func defaultContainer(c kind.Object) {
	declare.Fill(c, "imagePullPolicy", pullPolicy(jsonx.String(c, "image")))
	declare.Fill(c, "terminationMessagePath", "/dev/termination-log")
	declare.Fill(c, "terminationMessagePolicy", "File")
	rule.RoundUp(jsonx.Map(c, "resources", "limits"), jsonx.Map(c, "resources", "requests"))
	for _, env := range jsonx.Maps(c, "env") {
		defaultReference(jsonx.Map(env, "valueFrom"))
	}
	for _, key := range []string{"livenessProbe", "readinessProbe", "startupProbe"} {
		probe := jsonx.Map(c, key)
		declare.Fill(probe, "timeoutSeconds", 1)
		declare.Fill(probe, "periodSeconds", 10)
		declare.Fill(probe, "successThreshold", 1)
		declare.Fill(probe, "failureThreshold", 3)
		defaultHandler(probe)
	}
	defaultHandler(jsonx.Map(c, "lifecycle", "postStart"))
	defaultHandler(jsonx.Map(c, "lifecycle", "preStop"))
}

func defaultHandler(handler kind.Object) {
	declare.Fill(jsonx.Map(handler, "httpGet"), "path", "/")
	declare.Fill(jsonx.Map(handler, "httpGet"), "scheme", "HTTP")
}

func defaultReference(holder kind.Object) {
	declare.Fill(jsonx.Map(holder, "fieldRef"), "apiVersion", "v1")
}

func defaultVolume(volume kind.Object) {
	if len(volume) == 1 {
		volume["emptyDir"] = kind.Object{}
	}
	for _, source := range []string{"secret", "configMap", "downwardAPI", "projected"} {
		declare.Fill(jsonx.Map(volume, source), "defaultMode", 0o644)
	}
	declare.Fill(jsonx.Map(volume, "hostPath"), "type", "")
	claimspec.Default(jsonx.Map(volume, "ephemeral", "volumeClaimTemplate", "spec"))
	for _, source := range append(jsonx.Maps(volume, "projected", "sources"), volume) {
		declare.Fill(jsonx.Map(source, "serviceAccountToken"), "expirationSeconds", 3600)
		for _, item := range jsonx.Maps(source, "downwardAPI", "items") {
			defaultReference(item)
		}
	}
}

// DropDisabled removes, from a pod or a template, the fields of features that the reference has switched off.
func DropDisabled(pod kind.Object) {
	spec := jsonx.Map(pod, "spec")
	delete(spec, "hostnameOverride")
	DropEmpty(spec, "overhead") // admission has seen it
	for _, c := range append(jsonx.Maps(spec, "containers"), jsonx.Maps(spec, "ephemeralContainers")...) {
		delete(c, "restartPolicy")
	}
	for _, c := range jsonx.Maps(spec, "initContainers") {
		if c["restartPolicy"] != "Always" {
			delete(c, "restartPolicy")
		}
	}
	dropImageVolumes(spec)
	for c := range Containers(rule.Of(spec)) {
		delete(c.Map(), "restartPolicyRules")
		if lifecycle := c.At("lifecycle"); lifecycle.Has("stopSignal") {
			delete(lifecycle.Map(), "stopSignal")
			if !lifecycle.Given() {
				delete(c.Map(), "lifecycle")
			}
		}
		for _, env := range jsonx.Maps(c.Map(), "env") {
			jsonx.Delete(env, "valueFrom", "fileKeyRef")
		}
	}
	for _, volume := range jsonx.Maps(spec, "volumes") {
		for _, source := range jsonx.Maps(volume, "projected", "sources") {
			delete(source, "clusterTrustBundle")
			delete(source, "podCertificate")
		}
	}
}

func dropImageVolumes(spec kind.Object) {
	images := rule.Seen{}
	for _, volume := range jsonx.Maps(spec, "volumes") {
		if volume["image"] != nil {
			images[jsonx.String(volume, "name")] = true
		}
	}
	if len(images) == 0 {
		return
	}
	drop := func(holder kind.Object, key string, goes func(item rule.Value) bool) {
		rest := slices.DeleteFunc(jsonx.List(holder, key), func(item any) bool { return goes(rule.Value{V: item}) })
		holder[key] = rest
		if len(rest) == 0 {
			delete(holder, key)
		}
	}
	drop(spec, "volumes", func(volume rule.Value) bool { return volume.Has("image") })
	for c := range Containers(rule.Of(spec)) {
		drop(c.Map(), "volumeMounts", func(mount rule.Value) bool { return images[mount.At("name").Str()] })
	}
}

// InheritLabels gives a Job or a ReplicationController that has no labels those of its template.
func InheritLabels(owner kind.Object) {
	if labels := jsonx.Map(owner, "spec", "template", "metadata", "labels"); labels != nil && jsonx.Get(owner, "metadata", "labels") == nil {
		jsonx.Set(owner, jsonx.Clone(labels), "metadata", "labels")
	}
}
