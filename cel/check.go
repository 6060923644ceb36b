package cel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/schema"
)

// The budgets for estimated costs.
const (
	// RuleBudget is for one expression, over all the values that it applies to in an object.
	RuleBudget = 10_000_000
	// SchemaBudget is for all the expressions of one version's schema.
	SchemaBudget = 100_000_000
)

var (
	errNoRule = errors.New("rule is not specified")
	errNoType = errors.New("unable to convert structural schema to CEL declarations")
)

// Check reports all that kube-apiserver refuses about the rules of a CRD's
// openAPIV3Schema at path: their fields, compile errors, costs, and defaults that
// break a rule. The schema should have passed [schema.Schema.Check].
//
// Expressions that the CRD's previous schemas hold already may use the release's
// libraries. All others are held to those of the release before.
func Check(ctx context.Context, root *schema.Schema, path *field.Path, previous ...*schema.Schema) field.ErrorList {
	return Release(release.Default()).Check(ctx, root, path, previous...)
}

// Check is [Check] for this release.
func (r Release) Check(ctx context.Context, root *schema.Schema, path *field.Path, previous ...*schema.Schema) field.ErrorList {
	top := site{node: r.newNode(root, true, r.types()), path: path}
	if top.node == nil {
		return nil
	}
	c := checker{stored: map[expression]bool{}}
	for _, s := range previous {
		c.remember(s)
	}
	if c.errs = checkDefaults(ctx, top); len(c.errs) > 0 {
		c.fieldsOnly = true
	}
	c.check(ctx, top)
	return append(c.errs, c.checkTotal(path)...)
}

// CheckFields is the part of Check that holds even for a schema that has failed its own: it compiles nothing.
func CheckFields(s *schema.Schema, path *field.Path) (errs field.ErrorList) {
	if s == nil {
		return nil
	}
	for i, r := range s.Rules {
		errs = append(errs, checkFields(r, s, path.Child("x-kubernetes-validations").Index(i))...)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		errs = append(errs, CheckFields(s.Properties[name], path.Child("properties").Key(name))...)
	}
	for _, junctor := range []struct {
		name     string
		branches []*schema.Schema
	}{{"allOf", s.AllOf}, {"anyOf", s.AnyOf}, {"oneOf", s.OneOf}} {
		for i, branch := range junctor.branches {
			errs = append(errs, CheckFields(branch, path.Child(junctor.name).Index(i))...)
		}
	}
	return slices.Concat(errs, CheckFields(s.Not, path.Child("not")),
		CheckFields(s.Items, path.Child("items")), CheckFields(s.AdditionalProperties, path.Child("additionalProperties")))
}

type expression struct {
	text    string
	message bool
}

type spending struct {
	path *field.Path
	cost uint64
}

type checker struct {
	stored     map[expression]bool
	fieldsOnly bool
	errs       field.ErrorList
	spent      []spending
}

func (c *checker) remember(s *schema.Schema) {
	if s == nil {
		return
	}
	for _, r := range s.Rules {
		c.stored[expression{r.Rule, false}], c.stored[expression{r.MessageExpression, true}] = true, true
	}
	for _, p := range s.Properties {
		c.remember(p)
	}
	c.remember(s.Items)
	c.remember(s.AdditionalProperties)
}

func (c *checker) libraries(e expression) celenv.Libraries {
	if c.stored[e] {
		return celenv.Stored
	}
	return celenv.New
}

// check reports whether the rules at and below a site are well formed. Only then are the site's own compiled.
func (c *checker) check(ctx context.Context, s site) (wellFormed bool) {
	wellFormed = true
	for _, child := range s.children() {
		wellFormed = c.check(ctx, child) && wellFormed
	}
	for i, r := range s.rules {
		errs := checkFields(r.Rule, s.schema, s.rulePath(i))
		c.errs, wellFormed = append(c.errs, errs...), wellFormed && len(errs) == 0
	}
	if !wellFormed || c.fieldsOnly || len(s.rules) == 0 {
		return wellFormed
	}
	if !s.self.Visible() {
		c.errs = append(c.errs, field.InternalError(s.path.Child("x-kubernetes-validations"),
			fmt.Errorf("internal error: failed to construct type information for x-kubernetes-validations rules: %w", errNoType)))
		return true
	}
	for i, r := range s.rules {
		if err := ctx.Err(); err != nil {
			c.errs, c.fieldsOnly = append(c.errs, field.InternalError(s.rulePath(i), err)), true
			break
		}
		c.checkPrograms(s, r, s.rulePath(i))
	}
	return true
}

func checkFields(r schema.Rule, s *schema.Schema, path *field.Path) (errs field.ErrorList) {
	switch {
	case blank(r.Rule):
		errs = append(errs, field.Required(path.Child("rule"), errNoRule.Error()))
	case r.Message != "" && blank(r.Message):
		errs = append(errs, field.Invalid(path.Child("message"), r.Message, "must be non-empty if specified"))
	case multiline(r.Message):
		errs = append(errs, field.Invalid(path.Child("message"), r.Message, "must not contain line breaks"))
	case multiline(r.Rule) && r.Message == "":
		errs = append(errs, field.Required(path.Child("message"), "message must be specified if rule contains line breaks"))
	}
	if r.MessageExpression != "" && blank(r.MessageExpression) {
		errs = append(errs, field.Required(path.Child("messageExpression"), "messageExpression must be non-empty if specified"))
	}
	reasons := []string{"FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"}
	if r.Reason != nil && !slices.Contains(reasons, *r.Reason) {
		errs = append(errs, field.NotSupported(path.Child("reason"), *r.Reason, reasons))
	}
	invalidPath := func(detail string) { errs = append(errs, field.Invalid(path.Child("fieldPath"), r.FieldPath, detail)) }
	if r.FieldPath != "" && blank(r.FieldPath) {
		invalidPath("must be non-empty if specified")
	}
	if multiline(r.FieldPath) {
		invalidPath("must not contain line breaks")
	}
	if r.FieldPath != "" && resolveFieldPath(r.FieldPath, s) == nil {
		invalidPath("must be a valid path")
	}
	return errs
}

// shownRule is a rule as the reference's errors show it.
type shownRule struct {
	Rule, Message, MessageExpression string
	Reason                           *string
	FieldPath                        string
	OptionalOldSelf                  *bool
}

func (c *checker) checkPrograms(s site, r *rule, path *field.Path) {
	p := r.compile(c.libraries(expression{r.Rule.Rule, false}), c.libraries(expression{r.MessageExpression, true}))
	shown := shownRule{r.Rule.Rule, r.Message, r.MessageExpression, r.Reason, r.FieldPath, r.OptionalOldSelf}
	if p.testErr != nil {
		c.errs = append(c.errs, field.Invalid(path.Child("rule"), shown, p.testErr.Error()))
	} else {
		c.spend(path.Child("rule"), "rule", celenv.Multiply(p.test.Estimate, s.occurrences()))
	}
	if p.messageErr != nil {
		c.errs = append(c.errs, field.Invalid(path.Child("messageExpression"), shown, p.messageErr.Error()))
	} else if p.message != nil {
		c.spend(path.Child("messageExpression"), "messageExpression", p.message.Estimate)
	}
	transition := p.test != nil && p.test.UsesOldSelf
	if list := s.uncorrelated(); transition && list != nil {
		c.errs = append(c.errs, field.Invalid(path.Child("rule"), r.Rule.Rule,
			"oldSelf cannot be used on the uncorrelatable portion of the schema within "+list.String()))
	}
	if !transition && r.OptionalOldSelf != nil {
		c.errs = append(c.errs, field.Invalid(path.Child("optionalOldSelf"), *r.OptionalOldSelf, "may not be set if oldSelf is not used in rule"))
	}
}

func (c *checker) spend(path *field.Path, what string, cost uint64) {
	c.spent = append(c.spent, spending{path, cost})
	if cost > RuleBudget {
		c.errs = append(c.errs, field.Forbidden(path, overBudget("estimated "+what+" cost", cost, RuleBudget)))
	}
}

// checkTotal reports the four most costly expressions among those that take at least a hundredth of the budget.
func (c *checker) checkTotal(path *field.Path) (errs field.ErrorList) {
	var total uint64
	for _, s := range c.spent {
		total = celenv.Add(total, s.cost)
	}
	if total <= SchemaBudget {
		return nil
	}
	slices.SortStableFunc(c.spent, func(a, b spending) int { return cmp.Compare(b.cost, a.cost) })
	for _, s := range c.spent[:min(4, len(c.spent))] {
		if s.cost >= SchemaBudget/100 {
			errs = append(errs, field.Forbidden(s.path, "contributed to estimated rule cost total exceeding cost limit for entire OpenAPIv3 schema"))
		}
	}
	return append(errs, field.Forbidden(path,
		overBudget("x-kubernetes-validations estimated rule cost total for entire OpenAPIv3 schema", total, SchemaBudget)))
}

func overBudget(what string, cost, budget uint64) string {
	var factor string
	switch f := float64(cost) / float64(budget); {
	case f > 100:
		factor = "more than 100"
	case f < 1.5:
		factor = fmt.Sprintf("%f", f)
	default:
		factor = fmt.Sprintf("%.1f", f)
	}
	return what + " exceeds budget by factor of " + factor +
		"x (try simplifying the rule, or adding maxItems, maxProperties, and maxLength where arrays, maps, and strings are declared)"
}

// checkDefaults evaluates each default as an update that changes nothing, and then as
// a creation. They share one budget. Like the reference, it does not look inside maps.
func checkDefaults(ctx context.Context, top site) field.ErrorList {
	e := &evaluation{ctx: ctx, budget: objectBudget}
	var visit func(site)
	visit = func(s site) {
		if value := s.schema.Default; value != nil {
			before := len(e.errs)
			e.base = s.path.Child("default")
			e.visit(s.node, value, value, nil)
			if len(e.errs) == before {
				e.visit(s.node, value, nil, nil)
			}
		}
		for _, child := range s.children() {
			if child.node != s.values {
				visit(child)
			}
		}
	}
	visit(top)
	return e.errs
}
