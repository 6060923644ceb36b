package webhook

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/object/table"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

// Kinds declares the two kinds of webhook configuration.
func Kinds() []kind.Kind {
	return []kind.Kind{declare("MutatingWebhookConfiguration", true), declare("ValidatingWebhookConfiguration", false)}
}

func declare(name string, mutating bool) kind.Kind {
	const apiVersion = match.Group + "/v1"
	return kind.Kind{
		Group: match.Group, Name: name, Plural: strings.ToLower(name) + "s", Categories: []string{"api-extensions"},
		PlainFinalizers: true,
		Versions: []kind.Version{{
			Name: "v1", Codec: codec.Of(apiVersion, name), Schema: codec.Schema(apiVersion, name),
			Columns: []kind.Column{
				{Name: "Webhooks", Type: "integer", Description: "How many webhooks it configures.", Value: func(o kind.Object) any { return int64(len(jsonx.List(o, "webhooks"))) }},
				table.Age(),
			},
		}},
		Default: func(_ context.Context, r *kind.Request) {
			for _, hook := range jsonx.Maps(r.Object, "webhooks") {
				setDefaults(hook, mutating)
			}
		},
		Validate: validate,
	}
}

func setDefaults(hook kind.Object, mutating bool) {
	match.Default(hook)
	callout.Default(jsonx.Ensure(hook, "clientConfig"))
	if hook["failurePolicy"] == nil {
		hook["failurePolicy"] = "Fail"
	}
	if hook["timeoutSeconds"] == nil {
		hook["timeoutSeconds"] = int64(10)
	}
	if hook["reinvocationPolicy"] == nil && mutating {
		hook["reinvocationPolicy"] = "Never"
	}
}

func validate(_ context.Context, r *kind.Request) (errs field.ErrorList) {
	names := map[string]bool{}
	for i, hook := range jsonx.Maps(r.Object, "webhooks") {
		path, name := field.NewPath("webhooks").Index(i), jsonx.String(hook, "name")
		errs = append(errs, slices.Concat(validateName(name, path.Child("name")), validateHook(hook, path),
			validateReviewVersions(jsonx.Strings(hook, "admissionReviewVersions"), path.Child("admissionReviewVersions")))...)
		if names[name] && name != "" {
			errs = append(errs, field.Duplicate(path.Child("name"), name))
		}
		names[name] = true
	}
	return errs
}

func validateName(name string, path *field.Path) field.ErrorList {
	switch complaints := objectmeta.Subdomain(name, false); {
	case name == "":
		return field.ErrorList{field.Required(path, "")}
	case len(complaints) > 0:
		return field.ErrorList{field.Invalid(path, name, strings.Join(complaints, ","))}
	case strings.Count(name, ".") < 2:
		return field.ErrorList{field.Invalid(path, name, "should be a domain with at least three segments separated by dots")}
	}
	return nil
}

func validateHook(hook kind.Object, path *field.Path) (errs field.ErrorList) {
	for i, rule := range jsonx.Maps(hook, "rules") {
		errs = append(errs, match.ValidateRule(rule, path.Child("rules").Index(i))...)
	}
	if hook["sideEffects"] == nil {
		errs = append(errs, field.Required(path.Child("sideEffects"), "must specify one of None, NoneOnDryRun"))
	}
	if seconds, _ := jsonx.Int(hook, "timeoutSeconds"); seconds < 1 || seconds > 30 {
		errs = append(errs, field.Invalid(path.Child("timeoutSeconds"), seconds, "the timeout value must be between 1 and 30 seconds"))
	}
	return slices.Concat(errs,
		match.OneOf(hook, path, "failurePolicy", "Fail", "Ignore"),
		match.OneOf(hook, path, "matchPolicy", "Equivalent", "Exact"),
		match.OneOf(hook, path, "sideEffects", "None", "NoneOnDryRun"),
		match.OneOf(hook, path, "reinvocationPolicy", "IfNeeded", "Never"),
		objectmeta.ValidateSelector(jsonx.Map(hook, "namespaceSelector"), path.Child("namespaceSelector")),
		objectmeta.ValidateSelector(jsonx.Map(hook, "objectSelector"), path.Child("objectSelector")),
		callout.Validate(path.Child("clientConfig"), jsonx.Map(hook, "clientConfig")),
		validateConditions(jsonx.Maps(hook, "matchConditions"), path.Child("matchConditions")))
}

func isReviewVersion(version string) bool { return version == "v1" || version == "v1beta1" }

func validateReviewVersions(versions []string, path *field.Path) (errs field.ErrorList) {
	if len(versions) == 0 {
		return field.ErrorList{field.Required(path, "must specify one of v1, v1beta1")}
	}
	seen := map[string]bool{}
	for i, version := range versions {
		if seen[version] {
			errs = append(errs, field.Invalid(path.Index(i), version, "duplicate version"))
			continue
		}
		seen[version] = true
		errs = append(errs, objectmeta.Invalid(path.Index(i), version, objectmeta.DNS1035Label(version, false))...)
	}
	if !slices.ContainsFunc(versions, isReviewVersion) {
		errs = append(errs, field.Invalid(path, versions, "must include at least one of v1, v1beta1"))
	}
	return errs
}
