package engine

import (
	"context"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/engine/status"
)

// validate checks the metadata, the schema with its rules, and what the kind asks.
//
// The reference checks the metadata of an update in two layers, and reports the
// findings of both, so the same cause appears up to three times.
func (a *attempt) validate(ctx context.Context) error {
	if a.trusted() {
		return nil
	}
	resource, r := a.view.Resource, a.request()
	if key := resource.Traits.ValidatesEmpty; a.sentEmptyMap && a.object[key] == nil {
		a.object[key] = kind.Object{}
		defer delete(a.object, key)
	}
	meta, path := metaOf(a.object), field.NewPath("metadata")
	var outer, inner field.ErrorList
	if a.stored != nil {
		inner = objectmeta.ValidateUpdate(meta, metaOf(a.old), path)
		outer = append(objectmeta.Validate(meta, resource.Namespaced, objectmeta.PathSegment, path), inner...)
	}
	switch a.metadataCheck() {
	case traits.AsNew:
		nameRule := resource.ValidateName
		if nameRule == nil {
			nameRule = objectmeta.Subdomain
		}
		inner = objectmeta.Validate(meta, resource.Namespaced, nameRule, path)
	case traits.NotAgain:
		inner = nil
	}

	if wrongType := a.validateType(); wrongType != nil {
		inner = wrongType
	} else {
		if resource.Traits.FinalizerDomains && !resource.PlainFinalizers && a.metadataCheck() != traits.NotAgain {
			inner = append(inner, objectmeta.FinalizerDomains(meta, path)...)
		}
		inner = a.view.Validate(ctx, r, inner)
	}
	if len(inner) == 0 && a.stored == nil && resource.ValidateName != nil {
		outer = objectmeta.Validate(meta, resource.Namespaced, objectmeta.PathSegment, path)
	}
	if errs := append(outer, inner...); len(errs) > 0 {
		groupKind := schema.GroupKind{Group: resource.Group, Kind: jsonx.String(a.object, "kind")}
		if resource.StoredAs != "" {
			groupKind.Group = schema.ParseGroupResource(resource.StoredAs).Group
		}
		if !resource.Traits.WarnsOnlyIfValid {
			a.warn(r.Warnings...) // such as those of ratcheting
		}
		return status.Invalid(groupKind, jsonx.String(meta, "name"), objectmeta.Restate(r.Release, errs, a.listsOnce))
	}
	if name := jsonx.String(meta, "name"); a.Name != "" && name != a.Name {
		if _, posted := a.Change.(Create); !posted {
			return apierrors.NewBadRequest(fmt.Sprintf("the name of the object (%s) does not match the name on the URL (%s)", name, a.Name))
		}
	}
	a.warn(r.Warnings...)
	return nil
}

// listsOnce reports whether the causes at a path are free of repeats, in the releases that drop any.
func (a *attempt) listsOnce(path string) bool {
	return a.view.Resource.Traits.ListsCausesOnce || a.stored == nil && strings.HasPrefix(path, "metadata.")
}

func (a *attempt) metadataCheck() traits.MetadataCheck {
	switch {
	case a.stored == nil:
		return traits.AsNew
	case a.onStatus():
		return a.view.Resource.Traits.StatusChecks
	}
	return a.view.Resource.Traits.UpdateChecks
}

func (a *attempt) validateType() (errs field.ErrorList) {
	if name := jsonx.String(a.object, "kind"); name != a.view.Resource.Name {
		errs = append(errs, field.Invalid(field.NewPath("kind"), name, "must be "+a.view.Resource.Name))
	}
	if apiVersion := jsonx.String(a.object, "apiVersion"); apiVersion != a.view.APIVersion {
		errs = append(errs, field.Invalid(field.NewPath("apiVersion"), apiVersion, "must be "+a.view.APIVersion))
	}
	return errs
}
