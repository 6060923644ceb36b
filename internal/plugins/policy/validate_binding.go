package policy

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

func validateBinding(_ context.Context, r *kind.Request) (errs field.ErrorList) {
	spec, path := jsonx.Map(r.Object, "spec"), field.NewPath("spec")
	if name := jsonx.String(spec, "policyName"); name == "" {
		errs = append(errs, field.Required(path.Child("policyName"), ""))
	} else {
		errs = objectmeta.Invalid(path.Child("policyName"), name, objectmeta.Subdomain(name, false))
	}
	if ref := jsonx.Map(spec, "paramRef"); ref != nil {
		errs = append(errs, validateParamRef(ref, path.Child("paramRef"))...)
	}
	return slices.Concat(errs, validateMatch(jsonx.Map(spec, "matchResources"), path.Child("matchResources")),
		validateActions(jsonx.Strings(spec, "validationActions"), path.Child("validationActions")))
}

func validateParamRef(ref kind.Object, path *field.Path) (errs field.ErrorList) {
	name, selector := jsonx.String(ref, "name"), jsonx.Map(ref, "selector")
	errs = append(objectmeta.Invalid(path.Child("name"), name, objectmeta.PathSegment(name, false)),
		objectmeta.ValidateSelector(selector, path.Child("selector"))...)
	switch {
	case name != "" && selector != nil:
		const detail = "name and selector are mutually exclusive"
		errs = append(errs, field.Forbidden(path.Child("name"), detail), field.Forbidden(path.Child("selector"), detail))
	case name == "" && selector == nil:
		errs = append(errs, field.Required(path, "one of name or selector must be specified"))
	}
	if jsonx.String(ref, "parameterNotFoundAction") == "" {
		return append(errs, field.Required(path.Child("parameterNotFoundAction"), ""))
	}
	return append(errs, match.OneOf(ref, path, "parameterNotFoundAction", "Deny", "Allow")...)
}

func validateActions(actions []string, path *field.Path) (errs field.ErrorList) {
	known, seen := []string{"Audit", "Deny", "Warn"}, map[string]bool{}
	for i, action := range actions {
		if !slices.Contains(known, action) {
			errs = append(errs, field.NotSupported(path.Index(i), action, known))
		}
		if seen[action] {
			errs = append(errs, field.Duplicate(path.Index(i), action))
		}
		seen[action] = true
	}
	switch {
	case len(actions) == 0:
		errs = append(errs, field.Required(path, "at least one validation action is required"))
	case seen["Deny"] && seen["Warn"]:
		errs = append(errs, field.Invalid(path, actions,
			"must not contain both Deny and Warn (repeating the same validation failure information in the API response and headers serves no purpose)"))
	}
	return errs
}
