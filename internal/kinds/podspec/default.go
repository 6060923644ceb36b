// Package podspec holds the rules of a pod's spec, for Pods and for every kind with a template of one.
package podspec

import (
	"iter"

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
	if image := jsonx.Map(volume, "image"); image != nil {
		declare.Fill(image, "pullPolicy", pullPolicy(jsonx.String(image, "reference")))
	}
	claimspec.Default(jsonx.Map(volume, "ephemeral", "volumeClaimTemplate", "spec"))
	for _, source := range append(jsonx.Maps(volume, "projected", "sources"), volume) {
		declare.Fill(jsonx.Map(source, "serviceAccountToken"), "expirationSeconds", 3600)
		for _, item := range jsonx.Maps(source, "downwardAPI", "items") {
			defaultReference(item)
		}
	}
}

// InheritLabels gives a Job or a ReplicationController that has no labels those of its template.
func InheritLabels(owner kind.Object) {
	if labels := jsonx.Map(owner, "spec", "template", "metadata", "labels"); labels != nil && jsonx.Get(owner, "metadata", "labels") == nil {
		jsonx.Set(owner, jsonx.Clone(labels), "metadata", "labels")
	}
}
