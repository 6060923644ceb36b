package rbac

import (
	"context"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

type validator = func(context.Context, *kind.Request) field.ErrorList

// twiceOnUpdate gives the reference's causes: it checks an update of these kinds twice more as a whole, metadata included.
func twiceOnUpdate(validate validator) validator {
	return func(ctx context.Context, r *kind.Request) field.ErrorList {
		errs := validate(ctx, r)
		if r.OldObject == nil {
			return errs
		}
		metadata, at := jsonx.Map(r.Object, "metadata"), field.NewPath("metadata")
		errs = append(errs, objectmeta.Validate(metadata, r.Namespace != "", objectmeta.PathSegment, at)...)
		errs = append(errs, objectmeta.FinalizerDomains(metadata, at)...)
		return append(errs, errs...)
	}
}

func validateRole(_ context.Context, r *kind.Request) (errs field.ErrorList) {
	for i, rule := range readRules(r.Object) {
		errs = append(errs, validateRule(&rule, r.Namespace != "", field.NewPath("rules").Index(i))...)
	}
	if r.Object["aggregationRule"] == nil {
		return errs
	}
	at, selectors := field.NewPath("aggregationRule", "clusterRoleSelectors"), readSelectors(r.Object)
	if len(selectors) == 0 {
		errs = append(errs, field.Required(at, "at least one clusterRoleSelector required if aggregationRule is non-nil"))
	}
	for i, s := range jsonx.Maps(r.Object, "aggregationRule", "clusterRoleSelectors") {
		errs = append(errs, objectmeta.ValidateSelector(s, at.Index(i))...)
		if _, err := metav1.LabelSelectorAsSelector(selectors[i]); err != nil {
			errs = append(errs, field.Invalid(at.Index(i), nil, "invalid label selector."))
		}
	}
	return errs
}

func validateRule(rule *rbacv1.PolicyRule, namespaced bool, at *field.Path) (errs field.ErrorList) {
	if len(rule.Verbs) == 0 {
		errs = append(errs, field.Required(at.Child("verbs"), "verbs must contain at least one value"))
	}
	if urls := rule.NonResourceURLs; len(urls) > 0 {
		if namespaced {
			errs = append(errs, field.Invalid(at.Child("nonResourceURLs"), urls, "namespaced rules cannot apply to non-resource URLs"))
		}
		if len(rule.APIGroups)+len(rule.Resources)+len(rule.ResourceNames) > 0 {
			errs = append(errs, field.Invalid(at.Child("nonResourceURLs"), urls, "rules cannot apply to both regular resources and non-resource URLs"))
		}
		return errs
	}
	if len(rule.APIGroups) == 0 {
		errs = append(errs, field.Required(at.Child("apiGroups"), "resource rules must supply at least one api group"))
	}
	if len(rule.Resources) == 0 {
		errs = append(errs, field.Required(at.Child("resources"), "resource rules must supply at least one resource"))
	}
	return errs
}

func validateBinding(_ context.Context, r *kind.Request) field.ErrorList {
	ref, at := readRoleRef(r.Object), field.NewPath("roleRef")
	errs := oneOf(at.Child("apiGroup"), ref.APIGroup, group)
	if r.Namespace != "" {
		errs = append(errs, oneOf(at.Child("kind"), ref.Kind, "Role", "ClusterRole")...)
	} else {
		errs = append(errs, oneOf(at.Child("kind"), ref.Kind, "ClusterRole")...)
	}
	errs = append(errs, validateName(at.Child("name"), ref.Name, objectmeta.PathSegment)...)
	for i, s := range readSubjects(r.Object) {
		errs = append(errs, validateSubject(s, r.Namespace != "", field.NewPath("subjects").Index(i))...)
	}
	return errs
}

func validateSameRole(r *kind.Request) field.ErrorList {
	if ref := readRoleRef(r.Object); r.OldObject != nil && readRoleRef(r.OldObject) != ref {
		return field.ErrorList{field.Invalid(field.NewPath("roleRef"), struct{ APIGroup, Kind, Name string }(ref), "cannot change roleRef")}
	}
	return nil
}

func validateSubject(s rbacv1.Subject, namespaced bool, at *field.Path) field.ErrorList {
	if s.Kind == rbacv1.ServiceAccountKind {
		errs := append(validateName(at.Child("name"), s.Name, objectmeta.Subdomain), oneOf(at.Child("apiGroup"), s.APIGroup, "")...)
		if !namespaced && s.Namespace == "" {
			errs = append(errs, field.Required(at.Child("namespace"), ""))
		}
		return errs
	}
	errs := validateName(at.Child("name"), s.Name, func(string, bool) []string { return nil })
	if s.Kind == rbacv1.UserKind || s.Kind == rbacv1.GroupKind {
		return append(errs, oneOf(at.Child("apiGroup"), s.APIGroup, group)...)
	}
	return append(errs, oneOf(at.Child("kind"), s.Kind, rbacv1.ServiceAccountKind, rbacv1.UserKind, rbacv1.GroupKind)...)
}

func validateName(at *field.Path, name string, check objectmeta.NameRule) (errs field.ErrorList) {
	if name == "" {
		return field.ErrorList{field.Required(at, "")}
	}
	for _, message := range check(name, false) {
		errs = append(errs, field.Invalid(at, name, message))
	}
	return errs
}

func oneOf(at *field.Path, value string, supported ...string) field.ErrorList {
	if slices.Contains(supported, value) {
		return nil
	}
	return field.ErrorList{field.NotSupported(at, value, supported)}
}
