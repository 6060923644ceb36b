package apps

import (
	"context"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func replicaColumns(selector kind.Column) []kind.Column {
	return withTemplate([]kind.Column{
		table.Count("Desired", "spec", "replicas"), table.Count("Current", "status", "replicas"), table.Count("Ready", "status", "readyReplicas"),
	}, selector)
}

func replicaStatus(o, old rule.Value) {
	counts(o.At("status"), old.At("status"), "readyReplicas", "fullyLabeledReplicas", "readyReplicas", "availableReplicas")
}

func replicaSet(specs podspec.Rules) kind.Kind {
	return declare.Kind(named("ReplicaSet", "replicasets", "rs"), kind.Version{
		Status: true, Scale: declare.Replicas(), Columns: replicaColumns(selectorColumn()),
	}, declare.Rules{
		Default: func(o kind.Object) { declare.Fill(defaultTemplate(o), "replicas", 1) },
		Gates:   gates(countsTerminating()),
		Validate: func(o, old rule.Value) {
			replicas(specs.Since(old.At("spec", "template")), o.At("spec"))
			podspec.WarnName(o, old, "Pod names and hostnames")
			podspec.WarnOwner(o, old, "spec", "template")
		},
		ValidateUpdate: sameSelector,
		ValidateStatus: replicaStatus,
		Counts:         declare.Spec(),
	})
}

func replicationController(specs podspec.Rules) kind.Kind {
	k := named("ReplicationController", "replicationcontrollers", "rc")
	k.Group, k.Traits.KeyPrefix = "", "controllers"
	k.BeforeDelete = func(_ context.Context, d *kind.Deletion) error {
		declare.OrphanByDefault(d)
		return nil
	}
	return declare.Kind(k, kind.Version{
		Status: true, Scale: declare.Replicas(), Columns: replicaColumns(table.Labels("Selector", "spec", "selector")),
		Fields: []kind.Field{declare.Field("status.replicas", "0", "status", "replicas")},
	}, declare.Rules{
		Default: defaultController,
		Gates:   gates(),
		Prepare: func(o, _ kind.Object) {
			podspec.InheritLabels(o) // a write to the status may have come without the spec
		},
		Validate: func(o, old rule.Value) { validateController(specs.Since(old.At("spec", "template")), o.At("spec")) },
		Warn: func(o, old rule.Value) {
			podspec.WarnName(o, old, "Pod names and hostnames")
			if old.Set() { // the reference mixes the two up, and so warns of the template that is being replaced
				o, old = o.With(old.V), o
			}
			podspec.WarnOwner(o, old, "spec", "template")
		},
		ValidateStatus: replicaStatus,
		Repeats:        declare.Repeats{Metadata: 1, MetadataUntil: 34, Validate: 1},
		Counts:         declare.Spec(),
	})
}

func defaultController(o kind.Object) {
	spec := jsonx.Ensure(o, "spec")
	declare.Fill(spec, "replicas", 1)
	podspec.Default(jsonx.Map(spec, "template"))
	labels := jsonx.Map(spec, "template", "metadata", "labels")
	if labels != nil && spec["selector"] == nil {
		spec["selector"] = jsonx.Clone(labels)
	}
	podspec.InheritLabels(o)
}

func validateController(specs podspec.Rules, spec rule.Value) {
	spec.NonNegative("replicas", "minReadySeconds")
	spec.At("selector").Need()
	template := spec.At("template")
	if !template.Exists("") {
		return
	}
	if labels := template.At("metadata", "labels"); !spec.At("selector").LabelSet().AsSelectorPreValidated().Matches(labels.LabelSet()) {
		labels.Invalid("`selector` does not match template `labels`")
	}
	specs.Replicated(template, "ReplicationController")
}
