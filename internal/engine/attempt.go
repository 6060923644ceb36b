package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// request returns the attempt as a kind's functions see it.
func (a *attempt) request() *kind.Request {
	r := &kind.Request{
		Object: a.object, OldObject: a.old, Version: a.view.Version.Name, Subresource: a.Subresource,
		Namespace: a.key.Namespace, Name: a.key.Name, User: a.User, DryRun: a.DryRun, Now: a.now, Client: &a.engine.kindClient,
		Release: a.engine.Release,
	}
	switch a.Change.(type) {
	case Create:
		r.Verb = "create"
	case Replace, edit:
		r.Verb = "update"
	case *Patch, Apply:
		r.Verb = "patch"
	}
	if a.view.Resource.Claims != nil {
		r.Claimed = a.claimed
	}
	if a.clientView != a.view {
		r.Subresource = "" // scaling is an update of the object itself
	}
	if r.Name == "" {
		r.Name = jsonx.String(a.object, "metadata", "name")
	}
	return r
}

// describe fills in what admission is told besides the objects.
func (a *attempt) describe() {
	r := &a.admission
	r.User, r.Client, r.Redefault = a.User, &a.engine.pluginClient, a.redefault
	r.Manager, r.View = a.Manager, a.clientView
	r.DryRun, r.Stores = a.DryRun || a.engine.Rehearsal, !a.DryRun
	r.Resource = a.view.Resource.GroupResource().WithVersion(a.view.Version.Name)
	r.Subresource, r.Kind = a.Subresource, a.clientView.GroupVersionKind()
	r.Namespace, r.Name = a.key.Namespace, a.Name // no name for the deletion of a collection, as on the reference
	if r.Name == "" {
		r.Name = jsonx.String(r.Object, "metadata", "name")
	}
	var dryRun []string
	if r.DryRun {
		dryRun = []string{metav1.DryRunAll}
	}
	switch {
	case a.Change == nil:
		options := *a.Delete
		options.TypeMeta = optionsType("DeleteOptions")
		r.Operation, r.Options = admission.Delete, &options
	case a.stored == nil:
		r.Operation = admission.Create
		r.Options = &metav1.CreateOptions{TypeMeta: optionsType("CreateOptions"), DryRun: dryRun, FieldManager: a.FieldManager, FieldValidation: a.FieldValidation}
	default:
		r.Operation = admission.Update
		r.Options = &metav1.UpdateOptions{TypeMeta: optionsType("UpdateOptions"), DryRun: dryRun, FieldManager: a.FieldManager, FieldValidation: a.FieldValidation}
	}
}

func optionsType(name string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: "meta.k8s.io/v1", Kind: name}
}

// redefault defaults an object that a plugin has changed. What it leaves unpruned is pruned at the commit.
func (a *attempt) redefault(ctx context.Context, object kind.Object) error {
	if a.clientView.Resource.Traits.TypeImplied {
		if _, _, err := a.checkType(object); err != nil {
			return err
		}
	} else if jsonx.String(object, "kind") == "" {
		return missingKind(object)
	}
	a.unpruned = a.unpruned || !a.clientView.Resource.Traits.RoundTrips
	return a.clientView.Redefault(ctx, object)
}

func (a *attempt) warn(warnings ...string) {
	for _, w := range warnings {
		if w != "" {
			a.admission.Warnings = append(a.admission.Warnings, w)
		}
	}
}

// mayCreate refuses a new object of a kind that is going away, and asks the
// authorizer about one that an update or a patch would make.
func (a *attempt) mayCreate(ctx context.Context) error {
	resource := a.view.Resource
	if a.definition != nil && a.definition.Terminating() {
		return apierrors.NewForbidden(resource.GroupResource(), jsonx.String(a.admission.Object, "metadata", "name"),
			errors.New("create not allowed while custom resource definition is terminating"))
	}
	if _, asked := a.Change.(Create); asked || a.author != "" {
		return nil
	}
	return a.engine.Require(ctx, &auth.Request{
		User: a.User, Verb: "create", Group: resource.Group, Version: a.view.Version.Name,
		Resource: resource.Plural, Namespace: a.Namespace, Name: a.Name,
	})
}

func (a *attempt) dropDuplicateOwners(when string) {
	owners := jsonx.List(a.admission.Object, "metadata", "ownerReferences")
	if len(owners) < 2 {
		return
	}
	var duplicates []string
	seen := make(map[string]bool, len(owners))
	owners = slices.DeleteFunc(slices.Clone(owners), func(owner any) bool {
		text := string(jsonx.Append(nil, owner))
		again := seen[text]
		seen[text] = true
		if again {
			reference, _ := owner.(kind.Object)
			duplicates = append(duplicates, jsonx.String(reference, "uid"))
		}
		return again
	})
	if duplicates != nil {
		metaOf(a.admission.Object)["ownerReferences"] = owners
		a.warn(".metadata.ownerReferences contains duplicate entries" + when + "; API server dedups owner references in 1.20+, " +
			"and may reject such requests as early as 1.24; please fix your requests; duplicate UID(s) observed: " + strings.Join(duplicates, ", "))
	}
}
