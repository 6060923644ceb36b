package policy

import (
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

// The values of a mutation's patchType.
const (
	byConfiguration = "ApplyConfiguration"
	byPatch         = "JSONPatch"
)

// formOf returns the field of a mutation that goes with its patchType, and what the expression there must give.
func formOf(patchType string) (field string, result match.Result) {
	if patchType == byPatch {
		return "jsonPatch", match.Patch
	}
	return "applyConfiguration", match.Configuration
}

func validateMutating(policy, old rule.Value) {
	c, spec := validatePolicy(policy, old), policy.At("spec")
	validateMutatedOperations(spec.At("matchConstraints"))
	spec.At("mutations").NeedFor("mutations must contain at least one item")
	for mutation := range spec.At("mutations").Items() {
		validateMutation(c, mutation)
	}
	spec.At("reinvocationPolicy").NeedOneOf("IfNeeded", "Never")
}

func validateMutation(c *match.Compiler, mutation rule.Value) {
	patchType := mutation.At("patchType")
	if !patchType.Passes(func() { patchType.NeedOneOf(byConfiguration, byPatch) }) {
		return
	}
	for _, each := range []string{byConfiguration, byPatch} {
		name, result := formOf(each)
		form := mutation.At(name)
		switch text := form.At("expression").Trimmed(); {
		case !patchType.Is(each):
			if form.Set() {
				form.With("{" + name + "}").Invalid("must not be specified when patchType is " + patchType.Str())
			}
		case form.Exists("must be specified when patchType is "+each) && text.Need():
			c.Compile(text.Str(), result).Report(text)
		}
	}
}

func validateMutatingBinding(binding, _ rule.Value) {
	validateBinding(binding.At("spec"))
	validateMutatedOperations(binding.At("spec", "matchResources"))
}

// validateMutatedOperations refuses DELETE, which has no object. The reference's path has no indices.
func validateMutatedOperations(criteria rule.Value) {
	for r := range criteria.At("resourceRules").Items() {
		for _, operation := range r.At("operations").Strings() {
			criteria.At("resourceRules", "operations").With(operation).OneOf("*", "CONNECT", "CREATE", "UPDATE")
		}
	}
}
