package policy

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/jsonpath"

	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

const (
	maxAuditAnnotations     = 20
	maxValueExpressionBytes = 5 << 10
)

// validatePolicy checks what the policies of both families have, and returns the compiler for their other expressions.
func validatePolicy(policy, old rule.Value) *match.Compiler {
	spec := policy.At("spec")
	spec.At("failurePolicy").OneOf("Fail", "Ignore")
	if params := spec.At("paramKind"); params.Set() {
		validateAPIVersion(params.At("apiVersion"))
		params.At("kind").Must(rule.KindName)
	}
	if constraints := spec.At("matchConstraints"); constraints.Exists("") {
		validateMatch(constraints)
		constraints.At("resourceRules").Need()
	}

	c := &match.Compiler{Release: policy.Release(), Params: spec.Has("paramKind"), Stored: match.HeldBy(old.Map())}
	c.CheckConditions(spec.At("matchConditions"))
	if spec.At("variables").Given() || spec.At("mutations").Given() {
		c = c.WithVariables()
	}
	for variable := range spec.At("variables").Items() {
		validateVariable(c, variable)
	}
	return c
}

func validateValidating(policy, old rule.Value) {
	c, spec := validatePolicy(policy, old), policy.At("spec")
	validations, annotations := spec.At("validations"), spec.At("auditAnnotations")
	if !validations.Given() && !annotations.Given() {
		const detail = "validations or auditAnnotations must contain at least one item"
		validations.Required(detail)
		annotations.Required(detail)
	}
	for validation := range validations.Items() {
		validateValidation(c, validation)
	}
	validateAnnotations(c, policy.At("metadata", "name").Str(), annotations)
}

func validateVariable(c *match.Compiler, variable rule.Value) {
	name := variable.At("name")
	if name.Trimmed().NeedFor("name is not specified") && !celenv.IsIdentifier(name.Str()) {
		name.Invalid("must be a valid CEL identifier")
	}
	if text := variable.At("expression"); text.Trimmed().NeedFor("expression is not specified") {
		c.Define(name.Str(), text.Str()).Report(text)
	}
}

func validateValidation(c *match.Compiler, v rule.Value) {
	// hasText refuses a string that is only space.
	hasText := func(text rule.Value) bool {
		if text.Given() && !text.Trimmed().Given() {
			text.Invalid("must be non-empty if specified")
		}
		return text.Trimmed().Given()
	}
	if text := v.At("expression"); text.Trimmed().NeedFor("expression is not specified") {
		c.Compile(text.Str(), match.Bool).Report(text)
	}
	if text := v.At("messageExpression"); hasText(text) {
		c.Compile(text.Str(), match.String).Report(text)
	}
	if message := v.At("message"); hasText(message) && strings.ContainsAny(message.Trimmed().Str(), "\n\r") {
		message.Invalid("must not contain line breaks")
	}
	v.At("reason").OneOf("Forbidden", "Invalid", "RequestEntityTooLarge")
}

func validateAnnotations(c *match.Compiler, policy string, annotations rule.Value) {
	if annotations.Len() > maxAuditAnnotations {
		annotations.As(`Key="" ValueExpression=""`).Invalidf("must not have more than %d auditAnnotations", maxAuditAnnotations)
	}
	seen := rule.Seen{}
	for annotation := range annotations.Items() {
		key := annotation.At("key").Text()
		if policy == "" {
			key.Invalid("requires metadata.name be non-empty")
		} else {
			key.With(policy + "/" + key.Str()).Match(rule.Qualified)
		}
		switch text := annotation.At("valueExpression"); {
		case !text.Trimmed().NeedFor("valueExpression is not specified"):
		case len(text.Trimmed().Str()) > maxValueExpressionBytes:
			text.Required("must not exceed 5120 bytes in length")
		default:
			c.Compile(text.Str(), match.StringOrNull).Report(text)
		}
		key.Unique(seen)
	}
}

func validateAPIVersion(apiVersion rule.Value) {
	gv, err := schema.ParseGroupVersion(apiVersion.Str())
	apiVersion.With(gv.Group).NonEmpty(rule.Joined(rule.Subdomain))
	switch {
	case !apiVersion.Need():
	case err != nil:
		apiVersion.Invalid(err.Error())
	case gv.Version == "":
		apiVersion.Invalid("version must be specified")
	default:
		apiVersion.With(gv.Version).Match(rule.Joined(rule.LetterLabel))
	}
}

// validateMatch checks matchConstraints or matchResources, if there are any.
func validateMatch(criteria rule.Value) {
	criteria.At("matchPolicy").OneOf("Equivalent", "Exact")
	criteria.At("namespaceSelector").LabelSelector()
	criteria.At("objectSelector").LabelSelector()
	for _, list := range []string{"resourceRules", "excludeResourceRules"} {
		for r := range criteria.At(list).Items() {
			seen := rule.Seen{}
			for name := range r.At("resourceNames").Items() {
				name.Match(rule.PathSegment)
				name.Unique(seen)
			}
			match.ValidateRule(r)
		}
	}
}

func validateStatus(policy, _ rule.Value) {
	for warning := range policy.At("status", "typeChecking", "expressionWarnings").Items() {
		warning.At("warning").Need()
		if ref := warning.At("fieldRef").Trimmed(); ref.Need() {
			if err := jsonpath.New("").Parse("{" + ref.Str() + "}"); err != nil {
				ref.Invalid("invalid JSONPath: " + err.Error())
			}
		}
	}
	policy.At("status", "conditions").Conditions()
}
