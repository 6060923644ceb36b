package objectmeta

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// ValidateSelector checks a LabelSelector.
func ValidateSelector(selector map[string]any, path *field.Path) (errs field.ErrorList) {
	set := jsonx.Map(selector, "matchLabels")
	for _, key := range slices.Sorted(maps.Keys(set)) {
		value := jsonx.String(set, key)
		errs = append(errs, Invalid(path.Child("matchLabels"), key, QualifiedName(key))...)
		errs = append(errs, Invalid(path.Child("matchLabels"), value, LabelValue(value))...)
	}
	for i, term := range jsonx.Maps(selector, "matchExpressions") {
		path, key, values := path.Child("matchExpressions").Index(i), jsonx.String(term, "key"), jsonx.Strings(term, "values")
		switch operator := jsonx.String(term, "operator"); operator {
		case "In", "NotIn":
			if len(values) == 0 {
				errs = append(errs, field.Required(path.Child("values"), "must be specified when `operator` is 'In' or 'NotIn'"))
			}
		case "Exists", "DoesNotExist":
			if len(values) > 0 {
				errs = append(errs, field.Forbidden(path.Child("values"), "may not be specified when `operator` is 'Exists' or 'DoesNotExist'"))
			}
		default:
			errs = append(errs, field.Invalid(path.Child("operator"), operator, "not a valid selector operator"))
		}
		errs = append(errs, Invalid(path.Child("key"), key, QualifiedName(key))...)
		for j, value := range values {
			errs = append(errs, Invalid(path.Child("values").Index(j), value, LabelValue(value))...)
		}
	}
	return errs
}

// Invalid turns the complaints about a value into errors.
func Invalid(path *field.Path, value string, complaints []string) (errs field.ErrorList) {
	for _, complaint := range complaints {
		errs = append(errs, field.Invalid(path, value, complaint))
	}
	return errs
}
