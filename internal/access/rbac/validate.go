package rbac

import (
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

func validateRole(role, _ rule.Value) {
	namespaced := role.At("metadata").Has("namespace")
	for r := range role.At("rules").Items() {
		validateRule(r, namespaced)
	}
	if !role.Has("aggregationRule") {
		return
	}
	selectors := role.At("aggregationRule", "clusterRoleSelectors")
	selectors.NeedFor("at least one clusterRoleSelector required if aggregationRule is non-nil")
	for s := range selectors.Items() {
		s.LabelSelector()
		if _, err := s.Selector(); err != nil {
			s.With(nil).Invalid("invalid label selector.")
		}
	}
}

// validateRule takes a rule with nonResourceURLs to be about those, and any other to be about resources.
func validateRule(r rule.Value, namespaced bool) {
	given := func(key string) bool { return r.At(key).Given() }
	noVerbs := "verbs must contain at least one value"
	if r.Since(36) {
		noVerbs = ""
	}
	aboutURLs := given("nonResourceURLs")
	for _, fault := range []struct {
		found  bool
		report func(rule.Value, string)
		key    string
		detail string
	}{
		{!given("verbs"), rule.Value.Required, "verbs", noVerbs},
		{!aboutURLs && !given("apiGroups"), rule.Value.Required, "apiGroups", "resource rules must supply at least one api group"},
		{!aboutURLs && !given("resources"), rule.Value.Required, "resources", "resource rules must supply at least one resource"},
		{aboutURLs && namespaced, rule.Value.Invalid, "nonResourceURLs", "namespaced rules cannot apply to non-resource URLs"},
		{aboutURLs && (given("apiGroups") || given("resources") || given("resourceNames")), rule.Value.Invalid, "nonResourceURLs",
			"rules cannot apply to both regular resources and non-resource URLs"},
	} {
		if fault.found {
			fault.report(r.At(fault.key), fault.detail)
		}
	}
}

func validateBinding(binding, _ rule.Value) {
	ref, namespaced := binding.At("roleRef"), binding.At("metadata").Has("namespace")
	ref.At("apiGroup").Text().OneOf(group)
	if namespaced {
		ref.At("kind").Text().OneOf("Role", "ClusterRole")
	} else {
		ref.At("kind").Text().OneOf("ClusterRole")
	}
	ref.At("name").Must(rule.PathSegment)
	for s := range binding.At("subjects").Items() {
		s.At("name").Need()
		switch subjectKind := s.At("kind").Text(); subjectKind.Str() {
		case rbacv1.ServiceAccountKind:
			s.At("name").NonEmpty(rule.Subdomain)
			s.At("apiGroup").OneOf("")
			if !namespaced {
				s.At("namespace").Need()
			}
		case rbacv1.UserKind, rbacv1.GroupKind:
			s.At("apiGroup").Text().OneOf(group)
		default:
			subjectKind.Unsupported(rbacv1.ServiceAccountKind, rbacv1.UserKind, rbacv1.GroupKind)
		}
	}
}

func validateSameRole(binding, old rule.Value) {
	if ref := binding.At("roleRef"); !ref.Equal(old.At("roleRef")) {
		detail := "cannot change roleRef"
		if ref.Since(35) {
			detail = "field is immutable"
		}
		ref.As(`APIGroup="" Kind="" Name=""`).Invalid(detail)
	}
}
