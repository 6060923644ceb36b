package cel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
)

const (
	// objectBudget is the most that all the evaluations for one object may cost.
	objectBudget = 10_000_000
	// maxMessageBytes is the longest result of a messageExpression that is used.
	maxMessageBytes = 5 << 10
)

// Validate evaluates the rules on an object that has passed its schema's other checks.
// For a creation old is nil. Otherwise transition rules apply, and so does ratcheting:
// a rule that fails on a value which has not changed gives a warning instead of an error.
func (r *Rules) Validate(ctx context.Context, object, old map[string]any) (errs field.ErrorList, warnings []string) {
	if r == nil || object == nil {
		return nil, nil
	}
	e := &evaluation{ctx: ctx, budget: objectBudget, ratchet: old != nil}
	e.steps = e.shallow[:0]
	var before any
	if old != nil {
		before = old
	}
	e.visit(r.root(), object, before, nil)
	return e.errs, e.warnings
}

// An evaluation is one walk over an object.
type evaluation struct {
	ctx     context.Context
	budget  uint64
	stopped bool
	ratchet bool

	// The present value's path is base followed by steps. It is only built for an error.
	base    *field.Path
	steps   []step
	shallow [6]step // room for most objects' steps

	self, oldSelf ref.Val
	errs          field.ErrorList
	warnings      []string
}

type step struct {
	name  string
	index int // or one of the constants
}

const (
	propertyStep = -1
	keyStep      = -2
)

func (e *evaluation) path() *field.Path {
	path := e.base
	for _, s := range e.steps {
		switch s.index {
		case propertyStep:
			path = path.Child(s.name)
		case keyStep:
			path = path.Key(s.name)
		default:
			path = path.Index(s.index)
		}
	}
	return path
}

// Variable implements [celenv.Variables].
func (e *evaluation) Variable(name string) (any, bool) {
	if name == celenv.Self {
		return e.self, true
	}
	return e.oldSelf, name == celenv.OldSelf && e.oldSelf != nil
}

// visit evaluates the rules at and below n. Old is nil if the value has no
// counterpart, and ratcheting then goes by the nearest value around it that has.
func (e *evaluation) visit(n *node, value, old any, nearest *comparison) {
	if value == nil || e.stopped {
		return
	}
	if old != nil && e.ratchet {
		nearest = &comparison{schema: n.schema, value: value, old: old}
	}
	if len(n.rules) > 0 && n.self.Visible() {
		e.evaluate(n, value, old, nearest)
	}
	descend := func(s step, child *node, value, old any) {
		e.steps = append(e.steps, s)
		if child.memo != nil {
			e.visitRemembered(child, value, old, nearest)
		} else {
			e.visit(child, value, old, nearest)
		}
		e.steps = e.steps[:len(e.steps)-1]
	}
	switch value := value.(type) {
	case []any:
		if n.items != nil {
			olds := indexItems(n.schema, old)
			for i, item := range value {
				if n.schema.Type != "array" { // a stored list has outlived its schema
					e.refuseUntyped(step{index: i}, n.items, item)
					continue
				}
				descend(step{index: i}, n.items, item, olds.counterpart(item))
			}
		}
	case map[string]any:
		olds, _ := old.(map[string]any)
		if n.values != nil {
			for _, key := range sortedKeys(value) {
				descend(step{key, keyStep}, n.values, value[key], olds[key])
			}
		}
		for _, p := range n.properties {
			if len(e.steps) == 0 && (p.name == "apiVersion" || p.name == "kind") {
				e.visitType(p, value[p.name], olds[p.name])
				continue
			}
			descend(step{p.name, propertyStep}, p, value[p.name], olds[p.name])
		}
	}
}

// visitType evaluates the rules on the root's apiVersion or kind. These never change, so they are not ratcheted.
func (e *evaluation) visitType(n *node, value, old any) {
	ratchet := e.ratchet
	e.steps, e.ratchet = append(e.steps, step{n.name, propertyStep}), false
	e.visit(n, value, old, nil)
	e.steps, e.ratchet = e.steps[:0], ratchet
}

// refuseUntyped reports an item with rules of a list whose schema is not a list's. The reference has no type for it.
func (e *evaluation) refuseUntyped(s step, n *node, item any) {
	if len(n.rules) > 0 && item != nil {
		e.steps = append(e.steps, s)
		e.errs = append(e.errs, e.invalid(n, "rule compiler initialization error: failed to convert to declType for CEL validation rules"))
		e.steps = e.steps[:len(e.steps)-1]
	}
}

func (e *evaluation) evaluate(n *node, value, old any, nearest *comparison) {
	e.self = n.self.NativeToValue(value)
	var oldSelf ref.Val // a message has it only if one of the node's rules needs it
	if old != nil && slices.ContainsFunc(n.rules, (*rule).transition) {
		oldSelf = n.self.NativeToValue(old)
	}
	for _, r := range n.rules {
		p := r.stored()
		if p.testErr != nil {
			e.errs = append(e.errs, e.invalid(n, "rule compile error: %v", p.testErr))
		}
		if p.test == nil || p.test.UsesOldSelf && old == nil && !r.optional() {
			continue
		}
		e.oldSelf = oldSelf
		if r.optional() {
			e.oldSelf = types.OptionalNone
			if oldSelf != nil {
				e.oldSelf = types.OptionalOf(oldSelf)
			}
		}
		if e.fails(n, r, p.test) {
			e.oldSelf = oldSelf // the reference does not make it optional for the message
			failure := e.failure(n, r, p.message, r.shown(n, value))
			if !p.test.UsesOldSelf && nearest.unchanged() {
				e.warnings = append(e.warnings, failure.Error())
			} else {
				e.errs = append(e.errs, failure)
			}
		}
		if e.stopped {
			return
		}
	}
}

// run charges an evaluation to the budget, and stops the walk if that is spent.
func (e *evaluation) run(p *celenv.Program) (ref.Val, error) {
	result, cost, err := p.Eval(e.ctx, e)
	e.stopped = cost > e.budget
	e.budget -= min(cost, e.budget)
	return result, err
}

// fails reports whether a rule is false. If it has no answer, fails adds the error itself.
func (e *evaluation) fails(n *node, r *rule, test *celenv.Program) bool {
	result, err := e.run(test)
	var problem *field.Error
	switch {
	case e.stopped:
		problem = e.invalid(n, "validation failed due to running out of cost budget, no further validation rules will be run")
	case err == nil:
		return result != types.True
	case errors.Is(err, celenv.ErrCostLimit):
		e.stopped = true
		problem = e.invalid(n, "'%v': no further validation rules will be run due to call cost exceeds limit for rule: %s", err, r.label())
	case strings.HasPrefix(err.Error(), "no such overload"):
		problem = e.invalid(n, "'%v': call arguments did not match a supported operator, function or macro signature for rule: %s", err, r.label())
	default:
		e.stopped = errors.Is(err, celenv.ErrInterrupted)
		problem = e.invalid(n, "%v evaluating rule: %s", err, r.label())
	}
	e.errs = append(e.errs, problem)
	return false
}

func (e *evaluation) invalid(n *node, format string, args ...any) *field.Error {
	return field.Invalid(e.path(), n.schema.Type, fmt.Sprintf(format, args...))
}

// shown is what the error for a false rule gives as the value: that of a scalar or, until 1.34, the name of its type.
func (r *rule) shown(n *node, value any) any {
	switch {
	case release.Release(r.release).Until(34):
		return n.schema.Type
	case n.schema.Type == "object", n.schema.Type == "array":
		return field.OmitValueType{}
	}
	return value
}

// failure is the error for a rule that is false.
func (e *evaluation) failure(n *node, r *rule, message *celenv.Program, shown any) *field.Error {
	path := e.path()
	if below := resolveFieldPath(r.FieldPath, n.schema); below != nil {
		path = path.Child(below.String())
	}
	detail := r.label()
	if r.Message == "" {
		detail = "failed rule: " + detail
	}
	if message != nil {
		result, err := e.run(message)
		text, _ := result.(types.String)
		switch computed := strings.TrimSpace(string(text)); {
		case e.stopped:
			return field.Invalid(path, n.schema.Type,
				"messageExpression evaluation failed due to running out of cost budget, no further validation rules will be run")
		case errors.Is(err, celenv.ErrCostLimit):
			e.stopped = true
			return field.Invalid(path, n.schema.Type, fmt.Sprintf(
				"no further validation rules will be run due to call cost exceeds limit for messageExpression: %q", r.MessageExpression))
		case computed != "" && len(computed) <= maxMessageBytes && !strings.Contains(computed, "\n"):
			detail = computed
		}
	}
	if r.Reason != nil {
		switch field.ErrorType(*r.Reason) {
		case field.ErrorTypeForbidden:
			return field.Forbidden(path, detail)
		case field.ErrorTypeRequired:
			return field.Required(path, detail)
		case field.ErrorTypeDuplicate:
			return field.Duplicate(path, shown)
		}
	}
	return field.Invalid(path, shown, detail)
}
