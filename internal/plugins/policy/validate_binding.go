package policy

import "github.com/coracle-k8s/coracle/internal/object/rule"

func validateBinding(spec rule.Value) {
	spec.At("policyName").Must(rule.Subdomain)
	if spec.Has("paramRef") {
		validateParamRef(spec.At("paramRef"))
	}
	validateMatch(spec.At("matchResources"))
}

func validateValidatingBinding(binding, _ rule.Value) {
	spec := binding.At("spec")
	validateBinding(spec)
	actions, seen := spec.At("validationActions"), rule.Seen{}
	if actions.Since(36) {
		actions.Need()
	} else {
		actions.NeedFor("at least one validation action is required")
	}
	for action := range actions.Items() {
		action.OneOf("Audit", "Deny", "Warn")
		action.Unique(seen)
	}
	if seen["Deny"] && seen["Warn"] {
		actions.Invalid("must not contain both Deny and Warn (repeating the same validation failure information in the API response and headers serves no purpose)")
	}
}

func validateParamRef(ref rule.Value) {
	name, selector := ref.At("name"), ref.At("selector")
	name.Match(rule.PathSegment)
	selector.LabelSelector()
	switch {
	case name.Given() && selector.Set():
		const detail = "name and selector are mutually exclusive"
		name.Forbidden(detail)
		selector.Forbidden(detail)
	case !name.Given() && !selector.Set():
		ref.Required("one of name or selector must be specified")
	}
	ref.At("parameterNotFoundAction").NeedOneOf("Deny", "Allow")
}
