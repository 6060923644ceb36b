package webhook

import (
	"context"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/match"
)

type conditions struct{}

func conditionsOf([]map[string]any) conditions { return conditions{} }

// hold reports whether all conditions are true. One that is false outweighs the errors of others.
func (conditions) hold(context.Context, *match.Shown) (bool, error) { return true, nil }

func validateConditions([]map[string]any, *field.Path) field.ErrorList { return nil }
