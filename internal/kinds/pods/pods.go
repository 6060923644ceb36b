// Package pods declares Pod, PodTemplate and Binding.
package pods

import (
	"context"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// Kinds returns the package's kinds.
func Kinds(specs podspec.Rules) []kind.Kind {
	return []kind.Kind{pod(specs), template(specs), bindings()}
}

func pod(specs podspec.Rules) kind.Kind {
	features := gates()
	return declare.Kind(kind.Kind{
		Name: "Pod", Plural: "pods", ShortNames: []string{"po"}, Categories: []string{"all"}, Namespaced: true,
		Traits: traits.Traits{DeletedFirst: true, Unowned: map[string][]string{
			"status": {"spec", "metadata.deletionTimestamp", "metadata.ownerReferences"}, "resize": nil, "ephemeralcontainers": nil,
		}},
		UnconditionalUpdate: true, ReturnDeleted: true,
		StatusOnCreate: true, // Prepare keeps only its qosClass
		NoGeneration:   true, // Prepare counts, and a quantity that is only written otherwise is no change
		Default:        defaultPod,
		Prepare:        func(_ context.Context, r *kind.Request) error { return prepare(features, r) },
		Validate:       func(_ context.Context, r *kind.Request) field.ErrorList { return validate(specs, r) },
		BeforeDelete:   gracePeriod,
	}, kind.Version{
		Status: true,
		Subresources: []kind.Subresource{
			{Name: "binding", Input: new(binding()), Create: bindNamed},
			{Name: "eviction", Input: new(eviction()), Create: evict},
			{Name: "ephemeralcontainers", Paths: []string{".spec.ephemeralContainers"}},
			{Name: "resize"},
			{Name: "attach", Connect: enterContainer, Verbs: []string{"create", "get"}, Options: "PodAttachOptions", ReadOptions: attachOptions},
			{Name: "exec", Connect: enterContainer, Verbs: []string{"create", "get"}, Options: "PodExecOptions", ReadOptions: execOptions},
			{Name: "log", Connect: readLog, Verbs: []string{"get"}, Options: "Pod", ReadOptions: logOptions},
			{Name: "portforward", Connect: reachNode, Verbs: []string{"create", "get"}, Options: "PodPortForwardOptions", ReadOptions: portForwardOptions},
			proxy(),
		},
		Columns:       columns(),
		RowConditions: rowConditions,
		Fields: []kind.Field{
			{Name: "spec.nodeName"}, {Name: "spec.restartPolicy"}, {Name: "spec.schedulerName"}, {Name: "spec.serviceAccountName"},
			{Name: "status.phase"}, {Name: "status.podIP"}, {Name: "status.nominatedNodeName"},
			declare.Field("spec.hostNetwork", "false", "spec", "hostNetwork"),
			declare.Field("status.podIPs", "", "status", "podIPs"), // accepted, and always empty
			declare.Field("spec.host", "", "spec", "nodeName"),
		},
	}, declare.Rules{})
}

// gracePeriod gives a pod that may be running the time to end.
func gracePeriod(_ context.Context, d *kind.Deletion) error {
	pod := rule.Of(d.Object)
	seconds := pod.At("spec", "terminationGracePeriodSeconds").Int()
	if d.Options.GracePeriodSeconds != nil {
		seconds = *d.Options.GracePeriodSeconds
	}
	if seconds < 0 {
		seconds = 1
	}
	if !pod.At("spec", "nodeName").Given() || pod.At("status", "phase").Is("Failed", "Succeeded") {
		seconds = 0
	}
	d.GracePeriodSeconds = &seconds
	return nil
}

func template(specs podspec.Rules) kind.Kind {
	return declare.Kind(kind.Kind{
		Name: "PodTemplate", Plural: "podtemplates", Namespaced: true, UnconditionalUpdate: true, ReturnDeleted: true,
	}, kind.Version{
		Columns: []kind.Column{
			table.Containers("template"), table.Images("template"), table.Labels("Pod Labels", "template", "metadata", "labels"),
		},
	}, declare.Rules{
		Default: func(o kind.Object) { podspec.Default(jsonx.Ensure(o, "template")) },
		Gates:   podspec.Gates("template"),
		Validate: func(o, old rule.Value) {
			specs.Since(old.At("template")).Template(o.At("template"))
			podspec.WarnOwner(o, old, "template")
		},
	})
}
