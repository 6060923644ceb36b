package reviews

import (
	"encoding/json"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// validateAccess checks an access review. It is not the kind's Validate, because the reference's error names no kind.
func validateAccess(r *kind.Request, hasSubject bool) error {
	var errs field.ErrorList
	at := field.NewPath("spec")
	resource, path := jsonx.Map(r.Object, "spec", "resourceAttributes"), jsonx.Map(r.Object, "spec", "nonResourceAttributes")
	shownPath := struct{ Path, Verb string }{jsonx.String(path, "path"), jsonx.String(path, "verb")}
	switch {
	case resource != nil && path != nil:
		errs = append(errs, field.Invalid(at.Child("nonResourceAttributes"), shownPath, "cannot be specified in combination with resourceAttributes"))
	case resource == nil && path == nil:
		errs = append(errs, field.Invalid(at.Child("resourceAttributes"), nil, "exactly one of nonResourceAttributes or resourceAttributes must be specified"))
	}
	if !hasSubject {
		errs = append(errs, field.Invalid(at.Child("user"), "", "at least one of user or group must be specified"))
	}
	errs = append(errs, validateSelectors(resource, at.Child("resourceAttributes"))...)
	errs = append(errs, validateMetadata(r)...)
	if r.Namespace != "" && resource != nil && resource["namespace"] != r.Namespace {
		errs = append(errs, field.Invalid(at.Child("resourceAttributes", "namespace"), jsonx.String(resource, "namespace"), "must match metadata.namespace"))
	}
	if r.Namespace != "" && path != nil {
		errs = append(errs, field.Invalid(at.Child("nonResourceAttributes"), shownPath, "disallowed on this kind of request"))
	}
	if len(errs) == 0 {
		return nil
	}
	return apierrors.NewInvalid(schema.GroupKind{Group: authorization}, "", errs)
}

func validateMetadata(r *kind.Request) field.ErrorList {
	metadata := jsonx.Map(r.Object, "metadata")
	for name, value := range metadata {
		if value == nil || name == "managedFields" || name == "namespace" && r.Namespace != "" {
			continue
		}
		var shown metav1.ObjectMeta
		_ = json.Unmarshal(jsonx.Append(nil, metadata), &shown) // it is only shown
		message := "must be empty"
		if r.Namespace != "" {
			message += " except for namespace"
		}
		return field.ErrorList{field.Invalid(field.NewPath("metadata"), shown, message)}
	}
	return nil
}

func validateSelectors(resource map[string]any, at *field.Path) (errs field.ErrorList) {
	for _, name := range []string{"fieldSelector", "labelSelector"} {
		selector, at := jsonx.Map(resource, name), at.Child(name)
		switch raw, listed := jsonx.String(selector, "rawSelector"), len(jsonx.List(selector, "requirements")) > 0; {
		case raw != "" && listed:
			errs = append(errs, field.Invalid(at.Child("rawSelector"), raw, "may not specified at the same time as requirements"))
		case selector != nil && raw == "" && !listed:
			errs = append(errs, field.Required(at.Child("requirements"), "when "+at.String()+" is specified, requirements or rawSelector is required"))
		}
	}
	for i, r := range fieldRequirements(resource) {
		options := metavalidation.FieldSelectorValidationOptions{AllowUnknownOperatorInRequirement: true}
		errs = append(errs, metavalidation.ValidateFieldSelectorRequirement(r, options, at.Child("fieldSelector", "requirements").Index(i))...)
	}
	for i, r := range requirements(resource, "labelSelector") {
		options := metavalidation.LabelSelectorValidationOptions{AllowUnknownOperatorInRequirement: true}
		errs = append(errs, metavalidation.ValidateLabelSelectorRequirement(r, options, at.Child("labelSelector", "requirements").Index(i))...)
	}
	return errs
}
