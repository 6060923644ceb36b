package devices

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// adminLabel marks a namespace whose claims may reach devices that others are using.
const adminLabel = "resource.kubernetes.io/admin-access"

// guardAdminAccess has a kind refuse new admin access in a namespace without the label. The path leads to the claim's spec.
func guardAdminAccess(k kind.Kind, spec ...string) kind.Kind {
	validate := k.Validate
	k.Validate = func(ctx context.Context, r *kind.Request) field.ErrorList {
		errs := validate(ctx, r)
		path := newAdminAccess(r, spec)
		if path == nil {
			return errs
		}
		namespace, err := r.Client.Get(ctx, admission.Ref{Resource: "namespaces", Name: r.Namespace})
		if err != nil {
			return append(errs, field.InternalError(path, fmt.Errorf("could not retrieve namespace to verify admin access: %w", err)))
		}
		if jsonx.String(namespace, "metadata", "labels", adminLabel) != "true" {
			return append(errs, field.Forbidden(path, "admin access to devices requires the `"+adminLabel+": true` label on the containing namespace"))
		}
		return errs
	}
	return k
}

// newAdminAccess returns the path under which the reference reports the first admin access that a write brings, or nil.
func newAdminAccess(r *kind.Request, spec []string) *field.Path {
	first := func(list rule.Value, path *field.Path, keys ...string) *field.Path {
		for i := range list.Len() {
			if list.Item(i).At(keys...).At("adminAccess").True() {
				return path.Index(i).Child("adminAccess")
			}
		}
		return nil
	}
	if r.OldObject == nil {
		return first(rule.Of(r.Object).At(spec...).At("devices", "requests"), field.NewPath("spec", "devices", "requests"), "exactly")
	}
	path := field.NewPath("status", "allocation", "devices", "results")
	if first(results(rule.Of(r.OldObject)), path) != nil {
		return nil
	}
	return first(results(rule.Of(r.Object)), path)
}
