package policy

import (
	"cmp"
	"context"
	"errors"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

const (
	maxMessageBytes    = 5 << 10
	maxAnnotationBytes = 10 << 10
)

// checks are a policy's compiled expressions.
type checks struct {
	compiler    *match.Compiler
	conditions  match.Conditions
	validations []validation
	annotations []annotation
	mutations   []mutation
}

type validation struct {
	test, message *match.Expression // message may be nil
	fallback      string
	reason        metav1.StatusReason
}

type annotation struct {
	key   string
	value *match.Expression
}

func compile(r release.Release, spec map[string]any) *checks {
	plain := &match.Compiler{Release: r, Params: spec["paramKind"] != nil}
	c := &checks{conditions: plain.Conditions(jsonx.Maps(spec, "matchConditions")), compiler: plain.WithVariables()}
	for _, v := range jsonx.Maps(spec, "variables") {
		c.compiler.Define(jsonx.String(v, "name"), jsonx.String(v, "expression"))
	}
	for _, v := range jsonx.Maps(spec, "validations") {
		text := jsonx.String(v, "expression")
		compiled := validation{
			test: c.compiler.Compile(text, match.Bool), reason: metav1.StatusReason(jsonx.String(v, "reason")),
			fallback: cmp.Or(strings.TrimSpace(jsonx.String(v, "message")), "failed expression: "+strings.TrimSpace(text)),
		}
		if message := jsonx.String(v, "messageExpression"); message != "" {
			compiled.message = c.compiler.Compile(message, match.String)
		}
		c.validations = append(c.validations, compiled)
	}
	for _, a := range jsonx.Maps(spec, "auditAnnotations") {
		c.annotations = append(c.annotations, annotation{jsonx.String(a, "key"), c.compiler.Compile(jsonx.String(a, "valueExpression"), match.StringOrNull)})
	}
	for _, m := range jsonx.Maps(spec, "mutations") {
		field, result := formOf(jsonx.String(m, "patchType"))
		c.mutations = append(c.mutations, mutation{result, c.compiler.Compile(jsonx.String(m, field, "expression"), result)})
	}
	return c
}

// applies reports whether the policy's matchConditions hold.
func (c *checks) applies(ctx context.Context, in match.Input) (bool, error) {
	in.Namespace = nil // conditions do not see it
	return c.conditions.Match(ctx, in)
}

// A failure is a validation that is false, or broken: without an answer.
type failure struct {
	index   int
	message string
	reason  metav1.StatusReason
	broken  bool
}

// An outcome is what a policy says about a request, with one parameter.
type outcome struct {
	failures      []failure
	annotations   [][2]string // keys and values
	annotationErr error
}

func brokenBy(err error) outcome {
	return outcome{failures: []failure{{message: err.Error(), broken: true}}}
}

func (c *checks) run(ctx context.Context, in match.Input) (o outcome) {
	if matches, err := c.applies(ctx, in); err != nil {
		return brokenBy(err)
	} else if !matches {
		return o
	}
	e := c.compiler.Evaluate(ctx, in, match.PolicyBudget)
	for i, v := range c.validations {
		switch result, err := e.Eval(v.test); {
		case errors.Is(err, match.ErrBudget):
			return brokenBy(err)
		case err != nil:
			o.failures = append(o.failures, failure{index: i, message: err.Error(), broken: true})
		case result != true:
			o.failures = append(o.failures, failure{index: i, message: v.fallback, reason: v.reason})
		}
	}
	for i, f := range o.failures {
		if x := c.validations[f.index].message; x != nil && !f.broken {
			text, _ := evalText(e, x) // the fallback stands in for one that fails
			if text != "" && len(text) <= maxMessageBytes && !strings.Contains(text, "\n") {
				o.failures[i].message = text
			}
		}
	}
	return c.annotate(ctx, in, o)
}

// annotate has a budget of its own and, as on the reference, no authorizer.
func (c *checks) annotate(ctx context.Context, in match.Input, o outcome) outcome {
	if len(c.annotations) == 0 {
		return o
	}
	in.NoAuthorizer = true
	e := c.compiler.Evaluate(ctx, in, match.PolicyBudget)
	for _, a := range c.annotations {
		switch text, err := evalText(e, a.value); {
		case errors.Is(err, match.ErrBudget):
			return brokenBy(err)
		case err != nil:
			o.annotationErr = cmp.Or(o.annotationErr, err)
		case text != "":
			o.annotations = append(o.annotations, [2]string{a.key, text[:min(len(text), maxAnnotationBytes)]})
		}
	}
	return o
}

func evalText(e *match.Evaluation, x *match.Expression) (string, error) {
	result, err := e.Eval(x)
	text, _ := result.(string)
	return strings.TrimSpace(text), err
}
