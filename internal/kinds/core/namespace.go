package core

import (
	"context"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

const (
	nameLabel = "kubernetes.io/metadata.name"
	// contentFinalizer keeps a namespace until its content is gone.
	contentFinalizer = "kubernetes"
)

func namespaces() kind.Kind {
	return kind.Kind{
		Name: "Namespace", Plural: "namespaces", ShortNames: []string{"ns"},
		Versions: v1("v1", "Namespace", kind.Version{
			Status:       true,
			Subresources: []kind.Subresource{{Name: "finalize", UpdateOnly: true}},
			Columns:      []kind.Column{textColumn("Status", "Whether the namespace is active or terminating.", "status", "phase"), table.Age()},
			Fields:       []kind.Field{{Name: "status.phase"}},
		}),
		ValidateName:        objectmeta.DNSLabel,
		UnconditionalUpdate: true, NoGeneration: true, ReturnDeleted: true, NoDeleteCollection: true,
		Default:      defaultNamespace,
		Prepare:      prepareNamespace,
		Validate:     validateNamespace,
		BeforeDelete: terminateNamespace,
		Held:         func(o kind.Object) bool { return len(jsonx.List(o, "spec", "finalizers")) > 0 },
		Objects:      []kind.Object{namespace("default"), namespace("kube-system"), namespace("kube-public"), namespace("kube-node-lease")},
	}
}

func namespace(name string) kind.Object {
	return kind.Object{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": name}}
}

func defaultNamespace(_ context.Context, r *kind.Request) {
	labelWithName(r.Object)
	if jsonx.String(r.Object, "status", "phase") == "" {
		jsonx.Set(r.Object, "Active", "status", "phase")
	}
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

func validateNamespace(_ context.Context, r *kind.Request) field.ErrorList {
	if r.Subresource == "status" {
		return validatePhase(r.Object)
	}
	if r.OldObject != nil && r.Subresource != "finalize" {
		return nil
	}
	var errs field.ErrorList
	for i, name := range jsonx.Strings(r.Object, "spec", "finalizers") {
		path := field.NewPath("spec", "finalizers")
		if r.OldObject != nil {
			path = path.Index(i)
		}
		errs = append(errs, invalid(path, name, objectmeta.QualifiedName(name))...)
		standard := name == contentFinalizer || name == metav1.FinalizerOrphanDependents || name == metav1.FinalizerDeleteDependents
		if !standard && !strings.Contains(name, "/") {
			errs = append(errs, field.Invalid(path, name, "name is neither a standard finalizer name nor is it fully qualified"))
		}
	}
	return errs
}

func validatePhase(o kind.Object) field.ErrorList {
	want, message := "Active", "may only be 'Active' if `deletionTimestamp` is empty"
	if jsonx.Get(o, "metadata", "deletionTimestamp") != nil {
		want, message = "Terminating", "may only be 'Terminating' if `deletionTimestamp` is not empty"
	}
	if phase := jsonx.String(o, "status", "phase"); phase != want {
		return field.ErrorList{field.Invalid(field.NewPath("status", "Phase"), phase, message)}
	}
	return nil
}

func terminateNamespace(_ context.Context, d *kind.Deletion) error {
	if err := objectmeta.PinDeletion(schema.GroupResource{Resource: "namespaces"}, jsonx.Map(d.Object, "metadata"), d.Options); err != nil {
		return err
	}
	if jsonx.Get(d.Object, "metadata", "deletionTimestamp") == nil {
		jsonx.Set(d.Object, time.Now().UTC().Format(time.RFC3339), "metadata", "deletionTimestamp")
		jsonx.Set(d.Object, "Terminating", "status", "phase")
	}
	return nil
}
