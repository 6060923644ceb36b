// Package namespace holds the admission plugins about an object's namespace and its owners.
package namespace

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const namespaces = "namespaces"

// Part brings the plugins.
func Part(env *part.Env) part.Part {
	p := plugins{env.Store, env.Registry}
	return part.Part{Plugins: []admit.Plugin{
		{Name: "NamespaceLifecycle", Mutate: p.followLifecycle},
		{Name: "NamespaceExists", Validate: p.requireNamespace, Off: true},
		{Name: "NamespaceAutoProvision", Mutate: p.provideNamespace, Off: true},
		{Name: "OwnerReferencesPermissionEnforcement", Validate: p.guardOwners, Off: true},
	}}
}

type plugins struct {
	store *store.Store
	kinds *registry.Registry
}

func isNamespace(r *admit.Request) bool {
	return r.Resource.Group == "" && r.Resource.Resource == namespaces
}

func inNamespace(r *admit.Request) bool { return r.Namespace != "" && !isNamespace(r) }

// namespaceOf finds the request's namespace. A write has caught up with the
// other replicas before it is admitted, so the latest snapshot will do.
func (p plugins) namespaceOf(r *admit.Request) (*store.Entry, error) {
	if namespace := p.store.Snapshot().Get(storage.Key{Resource: namespaces, Name: r.Namespace}); namespace != nil {
		return namespace, nil
	}
	return nil, apierrors.NewNotFound(schema.GroupResource{Resource: namespaces}, r.Namespace)
}

func (p plugins) followLifecycle(_ context.Context, r *admit.Request) error {
	if r.Operation == admission.Delete && isNamespace(r) && (r.Name == "default" || r.Name == "kube-system" || r.Name == "kube-public") {
		return errors.New("this namespace may not be deleted")
	}
	// An access review must not tell whether a namespace exists.
	isReview := r.Resource.Resource == "localsubjectaccessreviews" && r.Resource.Group == "authorization.k8s.io"
	if !inNamespace(r) || isReview || r.Operation != admission.Create && r.Operation != admission.Update {
		return nil
	}
	namespace, err := p.namespaceOf(r)
	if err != nil || r.Operation != admission.Create || !namespace.Terminating() {
		return err
	}
	name := cmp.Or(r.Name, jsonx.String(r.Object, "metadata", "generateName"), "Unknown")
	refusal := apierrors.NewForbidden(r.Resource.GroupResource(), name,
		fmt.Errorf("unable to create new content in namespace %s because it is being terminated", r.Namespace))
	refusal.ErrStatus.Details.Causes = []metav1.StatusCause{{
		Type: status.NamespaceTerminating, Field: "metadata.namespace", Message: fmt.Sprintf("namespace %s is being terminated", r.Namespace),
	}}
	return refusal
}

func (p plugins) requireNamespace(_ context.Context, r *admit.Request) error {
	if !inNamespace(r) || r.Operation == admission.Connect {
		return nil
	}
	_, err := p.namespaceOf(r)
	return err
}

func (p plugins) provideNamespace(ctx context.Context, r *admit.Request) error {
	if !inNamespace(r) || r.Operation != admission.Create || !r.Stores {
		return nil
	}
	if _, err := p.namespaceOf(r); err == nil {
		return nil
	}
	_, err := r.Client.Create(ctx, admission.Ref{Resource: namespaces}, map[string]any{"metadata": map[string]any{"name": r.Namespace}})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return apierrors.NewForbidden(r.Resource.GroupResource(), r.Name, err)
	}
	return nil
}
