package match

import (
	"context"
	"errors"
	"strings"

	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
)

const (
	maxConditions    = 64
	conditionsBudget = 2_500_000
)

// CheckConditions validates the field matchConditions, which is at path.
func (c *Compiler) CheckConditions(conditions []map[string]any, path *field.Path) (errs field.ErrorList) {
	if len(conditions) > maxConditions {
		errs = append(errs, field.TooMany(path, len(conditions), maxConditions))
	}
	seen := map[string]bool{}
	for i, condition := range conditions {
		at, name := path.Index(i), jsonx.String(condition, "name")
		if text := strings.TrimSpace(jsonx.String(condition, "expression")); text == "" {
			errs = append(errs, field.Required(at.Child("expression"), ""))
		} else {
			errs = append(errs, c.Compile(text, Bool).Errors(at.Child("expression"))...)
		}
		if name == "" {
			errs = append(errs, field.Required(at.Child("name"), ""))
			continue
		}
		for _, fault := range objectmeta.QualifiedName(name) {
			errs = append(errs, field.Invalid(at.Child("name"), name, fault))
		}
		if seen[name] {
			errs = append(errs, field.Duplicate(at.Child("name"), name))
		}
		seen[name] = true
	}
	return errs
}

// Errors returns the expression's Err as that of the field at path.
func (x *Expression) Errors(path *field.Path) field.ErrorList {
	if x.Err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*celenv.CompileError](x.Err); ok && failure.Late {
		return field.ErrorList{field.InternalError(path, x.Err)}
	}
	return field.ErrorList{field.Invalid(path, x.Text, x.Err.Error())}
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
