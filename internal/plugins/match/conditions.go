package match

import (
	"context"
	"errors"

	utilerrors "k8s.io/apimachinery/pkg/util/errors"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

const (
	maxConditions    = 64
	conditionsBudget = 2_500_000
)

// CheckConditions validates the field matchConditions.
func (c *Compiler) CheckConditions(conditions rule.Value) {
	conditions.MaxItems(maxConditions)
	seen := rule.Seen{}
	for condition := range conditions.Items() {
		if text := condition.At("expression").Trimmed(); text.Need() {
			c.Compile(text.Str(), Bool).Report(text)
		}
		if name := condition.At("name"); name.Need() {
			name.Match(rule.Qualified)
			name.Unique(seen)
		}
	}
}

// Report reports the expression's Err, if any, at the field that holds it.
func (x *Expression) Report(at rule.Value) {
	if failure, ok := errors.AsType[*celenv.CompileError](x.Err); ok && failure.Late {
		at.Internal(x.Err)
	} else if x.Err != nil {
		at.With(x.Text).Invalid(x.Err.Error())
	}
}

// Conditions are compiled matchConditions, safe for concurrent use. The zero value matches everything.
type Conditions struct {
	compiler *Compiler
	all      []*Expression
}

// Conditions compiles the field matchConditions.
func (c *Compiler) Conditions(conditions []map[string]any) Conditions {
	compiled := Conditions{compiler: c}
	for _, condition := range conditions {
		compiled.all = append(compiled.all, c.Compile(jsonx.String(condition, "expression"), Bool))
	}
	return compiled
}

// Match reports whether every condition holds. One that is false outweighs the
// errors of others. What an error leads to is for the caller's failure policy to say.
func (c Conditions) Match(ctx context.Context, in Input) (bool, error) {
	if len(c.all) == 0 {
		return true, nil
	}
	e := c.compiler.Evaluate(ctx, in, conditionsBudget)
	matches := true
	var errs []error
	for _, x := range c.all {
		switch result, err := e.Eval(x); {
		case errors.Is(err, ErrBudget):
			return false, err
		case err != nil:
			errs = append(errs, err)
		case result == false:
			matches = false
		}
	}
	if matches && len(errs) > 0 {
		return false, utilerrors.NewAggregate(errs)
	}
	return matches, nil
}
