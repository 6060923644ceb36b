package rbac

import (
	"context"

	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
)

const aggregationController = "clusterrole-aggregation"

// Part brings the kinds of RBAC, the default roles and bindings, and the controller of aggregated roles.
func Part(env *part.Env, a *Authorizer) part.Part {
	aggregator := &Aggregator{Env: control.NewEnv(env.Engine, aggregationController, engine.Admitted), enabled: env.Selection.Has(aggregationController)}
	return part.Part{
		Kinds: Kinds(a, aggregator),
		Seeds: []func(context.Context) error{func(ctx context.Context) error {
			return writeDefaults(ctx, control.NewEnv(env.Engine, "default roles", engine.Trusted))
		}},
		Controllers: []part.Controller{{
			Name: aggregationController, Resource: clusterRoles, New: func(control.Env) control.Controller { return aggregator },
		}},
	}
}
