package webhook

import (
	"context"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

// conditions are a webhook's compiled matchConditions.
type conditions struct{ match.Conditions }

func conditionsOf(list []map[string]any) conditions {
	return conditions{new(match.Compiler).Conditions(list)}
}

// hold reports whether all conditions are true. One that is false outweighs the errors of others.
func (c conditions) hold(ctx context.Context, request *match.Shown) (bool, error) {
	return c.Match(ctx, match.Input{Request: request})
}

// validateConditions holds every expression to the libraries of new ones.
func validateConditions(list []map[string]any, path *field.Path) field.ErrorList {
	return (&match.Compiler{Stored: match.HeldBy(nil)}).CheckConditions(list, path)
}
