package health

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// Part brings the kind ComponentStatus, whose one object tells the health of the storage.
// The reference also probes two ports of its own machine, for a scheduler and a controller manager.
func Part(storage func(context.Context) error) part.Part {
	const plural = "componentstatuses"
	healthy := func(o rule.Value) rule.Value { return o.At("conditions").Find("type", "Healthy") }
	k := kind.Kind{
		Name: "ComponentStatus", Plural: plural, ShortNames: []string{"cs"},
		Prepare: func(context.Context, *kind.Request) error { // a manifest or a plugin must not store one either
			return apierrors.NewMethodNotSupported(schema.GroupResource{Resource: plural}, "create")
		},
		Traits: traits.Traits{Computed: func(ctx context.Context) []kind.Object {
			condition := kind.Object{"type": "Healthy", "status": "True", "message": "ok"}
			if err := storage(ctx); err != nil {
				condition = kind.Object{"type": "Healthy", "status": "False", "message": err.Error()}
			}
			return []kind.Object{{"metadata": kind.Object{"name": "etcd-0"}, "conditions": []any{condition}}}
		}},
	}
	version := kind.Version{Warning: "v1 ComponentStatus is deprecated in v1.19+", Columns: []kind.Column{
		table.About("Whether the component works.", table.Of("Status", func(o rule.Value) string {
			if healthy(o).At("status").Is("True") {
				return "Healthy"
			}
			return "Unhealthy"
		})),
		table.About("What its check said.", table.Of("Message", func(o rule.Value) string { return healthy(o).At("message").Str() })),
		table.About("The error of its check.", table.Of("Error", func(o rule.Value) string { return healthy(o).At("error").Str() })),
	}}
	return part.Part{Kinds: []kind.Kind{declare.Kind(k, version, declare.Rules{})}}
}
