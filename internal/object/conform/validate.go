package conform

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/schema"
)

// Validate checks r.Object as the reference checks a custom resource on create, update or a write to status:
// schema, scale paths, list types, CEL, ratcheting. It appends to r.Warnings, those about finalizer names too.
// before holds the errors of the object's metadata, which it returns first, and which can keep rules from running.
func (c *bySchema) Validate(ctx context.Context, r *kind.Request, before field.ErrorList) field.ErrorList {
	onStatus := c.status && r.Subresource == "status"
	errs := append(slices.Clip(before), BySchema(c.schema(), r, onStatus)...)
	errs = append(errs, validateScale(c.scale, r.Object, onStatus)...)
	errs = append(errs, c.validateRules(ctx, r, errs)...)
	if !onStatus && len(errs) == 0 {
		r.Warnings = append(r.Warnings, finalizerWarnings(r.Object, r.OldObject)...)
	}
	return errs
}

// BySchema checks a write's object against the keywords of a schema, which may be nil.
func BySchema(root *schema.Schema, r *kind.Request, onStatus bool) field.ErrorList {
	switch in := schema.Release(r.Release); {
	case root == nil:
		return nil
	case r.OldObject == nil:
		return in.Validate(root, nil, r.Object)
	case onStatus:
		return in.ValidateStatusUpdate(root, r.Object, r.OldObject)
	default:
		return in.ValidateUpdate(root, nil, r.Object, r.OldObject)
	}
}

func (c *bySchema) validateRules(ctx context.Context, r *kind.Request, found field.ErrorList) field.ErrorList {
	rules := c.rules().In(r.Release)
	if rules == nil {
		return nil
	}
	if slices.ContainsFunc(found, blocksRules) {
		return field.ErrorList{field.Invalid(nil, nil,
			"some validation rules were not checked because the object was invalid; correct the existing errors to complete validation")}
	}
	errs, warnings := rules.Validate(ctx, r.Object, r.OldObject)
	r.Warnings = append(r.Warnings, warnings...)
	return errs
}

// blocksRules reports whether an error breaks what rules were typed and priced by.
func blocksRules(err *field.Error) bool {
	switch err.Type {
	case field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid:
		return true
	}
	return false
}

// finalizerWarnings are for new finalizers without a domain, which a built-in kind would refuse.
func finalizerWarnings(object, old kind.Object) (warnings []string) {
	plain := slices.DeleteFunc(jsonx.Strings(object, "metadata", "finalizers"), func(name string) bool {
		return strings.Contains(name, "/") || name == "kubernetes" ||
			name == metav1.FinalizerOrphanDependents || name == metav1.FinalizerDeleteDependents
	})
	if len(plain) == 0 {
		return nil
	}
	for _, name := range sets.List(sets.New(plain...).Delete(jsonx.Strings(old, "metadata", "finalizers")...)) {
		advice := "prefer a domain-qualified finalizer name"
		if strings.Contains(name, ".") {
			advice += " including a path (/)"
		}
		warnings = append(warnings, fmt.Sprintf("metadata.finalizers: %q: %s to avoid accidental conflicts with other finalizer writers", name, advice))
	}
	return warnings
}
