package policy

import (
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/util/jsonpath"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

const (
	maxAuditAnnotations     = 20
	maxValueExpressionBytes = 5 << 10
)

func validatePolicy(_ context.Context, r *kind.Request) field.ErrorList {
	if r.Subresource == "status" {
		return validateStatus(jsonx.Map(r.Object, "status"), field.NewPath("status"))
	}
	spec, path := jsonx.Map(r.Object, "spec"), field.NewPath("spec")
	errs := match.OneOf(spec, path, "failurePolicy", "Fail", "Ignore")
	if params := jsonx.Map(spec, "paramKind"); params != nil {
		errs = append(errs, validateParamKind(params, path.Child("paramKind"))...)
	}
	constraints := jsonx.Map(spec, "matchConstraints")
	errs = append(errs, validateMatch(constraints, path.Child("matchConstraints"))...)
	if constraints == nil {
		errs = append(errs, field.Required(path.Child("matchConstraints"), ""))
	} else if len(jsonx.List(constraints, "resourceRules")) == 0 {
		errs = append(errs, field.Required(path.Child("matchConstraints", "resourceRules"), ""))
	}
	return append(errs, validateExpressions(r, spec, path)...)
}

func validateExpressions(r *kind.Request, spec kind.Object, path *field.Path) field.ErrorList {
	c := &match.Compiler{Params: spec["paramKind"] != nil, Stored: match.HeldBy(r.OldObject)}
	errs := c.CheckConditions(jsonx.Maps(spec, "matchConditions"), path.Child("matchConditions"))
	for i, variable := range jsonx.Maps(spec, "variables") {
		if i == 0 {
			c = c.WithVariables()
		}
		errs = append(errs, validateVariable(c, variable, path.Child("variables").Index(i))...)
	}
	validations, annotations := jsonx.Maps(spec, "validations"), jsonx.Maps(spec, "auditAnnotations")
	if len(validations)+len(annotations) == 0 {
		const detail = "validations or auditAnnotations must contain at least one item"
		return append(errs, field.Required(path.Child("validations"), detail), field.Required(path.Child("auditAnnotations"), detail))
	}
	for i, validation := range validations {
		errs = append(errs, validateValidation(c, validation, path.Child("validations").Index(i))...)
	}
	return append(errs, validateAnnotations(c, jsonx.String(r.Object, "metadata", "name"), annotations, path.Child("auditAnnotations"))...)
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

func validateVariable(c *match.Compiler, variable kind.Object, path *field.Path) (errs field.ErrorList) {
	name, text := jsonx.String(variable, "name"), jsonx.String(variable, "expression")
	if blank(name) {
		errs = append(errs, field.Required(path.Child("name"), "name is not specified"))
	} else if !celenv.IsIdentifier(name) {
		errs = append(errs, field.Invalid(path.Child("name"), name, "must be a valid CEL identifier"))
	}
	if blank(text) {
		return append(errs, field.Required(path.Child("expression"), "expression is not specified"))
	}
	return append(errs, c.Define(name, text).Errors(path.Child("expression"))...)
}

func validateValidation(c *match.Compiler, v kind.Object, path *field.Path) (errs field.ErrorList) {
	const mustNotBeBlank = "must be non-empty if specified"
	if text := jsonx.String(v, "expression"); blank(text) {
		errs = append(errs, field.Required(path.Child("expression"), "expression is not specified"))
	} else {
		errs = c.Compile(text, match.Bool).Errors(path.Child("expression"))
	}
	if text := jsonx.String(v, "messageExpression"); !blank(text) {
		errs = append(errs, c.Compile(text, match.String).Errors(path.Child("messageExpression"))...)
	} else if text != "" {
		errs = append(errs, field.Invalid(path.Child("messageExpression"), text, mustNotBeBlank))
	}
	if message := jsonx.String(v, "message"); message != "" && blank(message) {
		errs = append(errs, field.Invalid(path.Child("message"), message, mustNotBeBlank))
	} else if strings.ContainsAny(strings.TrimSpace(message), "\n\r") {
		errs = append(errs, field.Invalid(path.Child("message"), message, "must not contain line breaks"))
	}
	return append(errs, match.OneOf(v, path, "reason", "Forbidden", "Invalid", "RequestEntityTooLarge")...)
}

func validateAnnotations(c *match.Compiler, policy string, annotations []kind.Object, path *field.Path) (errs field.ErrorList) {
	if len(annotations) > maxAuditAnnotations {
		errs = append(errs, field.Invalid(path, annotations, "must not have more than 20 auditAnnotations"))
	}
	seen := map[string]bool{}
	for i, annotation := range annotations {
		at, key := path.Index(i), jsonx.String(annotation, "key")
		if full := policy + "/" + key; policy != "" {
			errs = append(errs, objectmeta.Invalid(at.Child("key"), full, objectmeta.QualifiedName(full))...)
		} else {
			errs = append(errs, field.Invalid(at.Child("key"), key, "requires metadata.name be non-empty"))
		}
		switch text := jsonx.String(annotation, "valueExpression"); {
		case blank(text):
			errs = append(errs, field.Required(at.Child("valueExpression"), "valueExpression is not specified"))
		case len(strings.TrimSpace(text)) > maxValueExpressionBytes:
			errs = append(errs, field.Required(at.Child("valueExpression"), "must not exceed 5120 bytes in length"))
		default:
			errs = append(errs, c.Compile(text, match.StringOrNull).Errors(at.Child("valueExpression"))...)
		}
		if seen[key] {
			errs = append(errs, field.Duplicate(at.Child("key"), key))
		}
		seen[key] = true
	}
	return errs
}

func validateParamKind(params kind.Object, path *field.Path) (errs field.ErrorList) {
	invalid := func(name, value, prefix string, complaints ...string) {
		if len(complaints) > 0 {
			errs = append(errs, field.Invalid(path.Child(name), value, prefix+strings.Join(complaints, ",")))
		}
	}
	apiVersion := jsonx.String(params, "apiVersion")
	gv, err := schema.ParseGroupVersion(apiVersion)
	if gv.Group != "" {
		invalid("apiVersion", gv.Group, "", objectmeta.Subdomain(gv.Group, false)...)
	}
	switch {
	case apiVersion == "":
		errs = append(errs, field.Required(path.Child("apiVersion"), ""))
	case err != nil:
		invalid("apiVersion", apiVersion, "", err.Error())
	case gv.Version == "":
		invalid("apiVersion", apiVersion, "", "version must be specified")
	default:
		invalid("apiVersion", gv.Version, "", objectmeta.DNS1035Label(gv.Version, false)...)
	}
	name := jsonx.String(params, "kind")
	if name == "" {
		return append(errs, field.Required(path.Child("kind"), ""))
	}
	invalid("kind", name, "may have mixed case, but should otherwise match: ", objectmeta.DNS1035Label(strings.ToLower(name), false)...)
	return errs
}

// validateMatch checks matchConstraints or matchResources, which may be nil.
func validateMatch(criteria kind.Object, path *field.Path) field.ErrorList {
	errs := slices.Concat(match.OneOf(criteria, path, "matchPolicy", "Equivalent", "Exact"),
		objectmeta.ValidateSelector(jsonx.Map(criteria, "namespaceSelector"), path.Child("namespaceSelector")),
		objectmeta.ValidateSelector(jsonx.Map(criteria, "objectSelector"), path.Child("objectSelector")))
	for _, list := range []string{"resourceRules", "excludeResourceRules"} {
		for i, rule := range jsonx.Maps(criteria, list) {
			at, seen := path.Child(list).Index(i), map[string]bool{}
			for j, name := range jsonx.Strings(rule, "resourceNames") {
				errs = append(errs, objectmeta.Invalid(at.Child("resourceNames").Index(j), name, objectmeta.PathSegment(name, false))...)
				if seen[name] {
					errs = append(errs, field.Duplicate(at.Child("resourceNames").Index(j), name))
				}
				seen[name] = true
			}
			errs = append(errs, match.ValidateRule(rule, at)...)
		}
	}
	return errs
}

func validateStatus(status kind.Object, path *field.Path) (errs field.ErrorList) {
	for i, warning := range jsonx.Maps(status, "typeChecking", "expressionWarnings") {
		at := path.Child("typeChecking", "expressionWarnings").Index(i)
		if jsonx.String(warning, "warning") == "" {
			errs = append(errs, field.Required(at.Child("warning"), ""))
		}
		if ref := strings.TrimSpace(jsonx.String(warning, "fieldRef")); ref == "" {
			errs = append(errs, field.Required(at.Child("fieldRef"), ""))
		} else if err := jsonpath.New("").Parse("{" + ref + "}"); err != nil {
			errs = append(errs, field.Invalid(at.Child("fieldRef"), ref, "invalid JSONPath: "+err.Error()))
		}
	}
	var conditions []metav1.Condition
	if err := decode(status["conditions"], &conditions); err != nil {
		return append(errs, field.InternalError(path.Child("conditions"), err))
	}
	for _, err := range metavalidation.ValidateConditions(conditions, path.Child("conditions")) {
		if err.Type == field.ErrorTypeRequired && strings.HasSuffix(err.Field, "].status") { // as the library says after v0.34
			err = &field.Error{Type: field.ErrorTypeNotSupported, Field: err.Field, BadValue: "", Detail: `supported values: "False", "True", "Unknown"`}
		}
		errs = append(errs, err)
	}
	return errs
}
