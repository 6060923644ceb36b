package core

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

const (
	nameLabel = "kubernetes.io/metadata.name"
	// contentFinalizer keeps a namespace until its content is gone.
	contentFinalizer = "kubernetes"
)

func namespaces() kind.Kind {
	return declare.Kind(kind.Kind{
		Name: "Namespace", Plural: "namespaces", ShortNames: []string{"ns"},
		ValidateName:        objectmeta.DNSLabel,
		UnconditionalUpdate: true, NoGeneration: true, ReturnDeleted: true, NoDeleteCollection: true,
		Prepare:      prepareNamespace,
		BeforeDelete: terminateNamespace,
		Held:         func(o kind.Object) bool { return len(jsonx.List(o, "spec", "finalizers")) > 0 },
		Objects:      []kind.Object{namespace("default"), namespace("kube-system"), namespace("kube-public"), namespace("kube-node-lease")},
	}, kind.Version{
		Status:       true,
		Subresources: []kind.Subresource{{Name: "finalize", UpdateOnly: true}},
		Columns: []kind.Column{
			table.About("Whether the namespace is active or terminating.", table.Text("Status", "", "status", "phase")), table.Age(),
		},
		Fields: []kind.Field{{Name: "status.phase"}},
	}, declare.Rules{Default: defaultNamespace, Validate: validateFinalizers, ValidateStatus: validatePhase, Repeats: declare.Repeats{Metadata: 1}})
}

func namespace(name string) kind.Object {
	return kind.Object{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": name}}
}

func defaultNamespace(o kind.Object) {
	labelWithName(o)
	declare.FillZero(jsonx.Ensure(o, "status"), "phase", "Active")
}

func labelWithName(o kind.Object) {
	if name := jsonx.String(o, "metadata", "name"); name != "" {
		jsonx.Set(o, name, "metadata", "labels", nameLabel)
	}
}

func prepareNamespace(_ context.Context, r *kind.Request) error {
	switch {
	case r.OldObject == nil:
		labelWithName(r.Object) // the name may have been generated just now
		r.Object["status"] = map[string]any{"phase": "Active"}
		if finalizers := jsonx.List(r.Object, "spec", "finalizers"); !slices.Contains(finalizers, any(contentFinalizer)) {
			jsonx.Set(r.Object, append(finalizers, contentFinalizer), "spec", "finalizers")
		}
	case r.Subresource == "finalize":
		r.Object["status"] = jsonx.Clone(r.OldObject["status"])
	default:
		r.Object["spec"] = jsonx.Clone(r.OldObject["spec"])
	}
	return nil
}

func validateFinalizers(o, old rule.Value) {
	finalizers := o.At("spec", "finalizers")
	for name := range finalizers.Items() {
		if !old.Set() {
			name = finalizers.With(name.V) // the errors of a creation have no index
		}
		name.Match(rule.Qualified)
		name.Match(objectmeta.FinalizerDomain)
	}
}

func validatePhase(o, _ rule.Value) {
	want, message := "Active", "may only be 'Active' if `deletionTimestamp` is empty"
	if o.At("metadata").Has("deletionTimestamp") {
		want, message = "Terminating", "may only be 'Terminating' if `deletionTimestamp` is not empty"
	}
	if phase := o.At("status", "phase"); !phase.Is(want) {
		o.At("status", "Phase").With(phase.Str()).Invalid(message)
	}
}

func terminateNamespace(_ context.Context, d *kind.Deletion) error {
	if err := objectmeta.PinDeletion(schema.GroupResource{Resource: "namespaces"}, jsonx.Map(d.Object, "metadata"), d.Options); err != nil {
		return err
	}
	if jsonx.Get(d.Object, "metadata", "deletionTimestamp") == nil {
		jsonx.Set(d.Object, source.Timestamp(d.Now), "metadata", "deletionTimestamp")
		jsonx.Set(d.Object, "Terminating", "status", "phase")
	}
	return nil
}
