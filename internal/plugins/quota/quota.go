// Package quota enforces ResourceQuotas, and keeps their status.
//
// The reference charges each write to the quota's status and has a controller recount
// now and then; a recount that misses a write in flight lets the next one overshoot.
// Here the usage is the sum of what is stored, kept from the Store's log, and that a write
// fits is a condition of its commit. The status is then only a report.
//
// If the controller is off, or a client writes a quota's status as kube-controller-manager
// does, that status is the truth instead, and writes are charged to it as on the reference.
package quota

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/object/apply"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

const quotas = "resourcequotas"

const controllerName = "resourcequota"

// Part brings the plugin and the controller.
func Part(env *part.Env) part.Part {
	k := &keeper{Env: control.NewEnv(env.Engine, controllerName, engine.Trusted), counting: env.Selection.Has(controllerName)}
	k.meters = map[string]map[string]*meter{}
	return part.Part{
		Plugins: []admit.Plugin{{Name: "ResourceQuota", Mutate: k.handOver, Validate: k.admit}},
		Controllers: []part.Controller{{
			Name: controllerName, Resource: quotas, New: func(control.Env) control.Controller { return &reporter{keeper: k} },
		}},
	}
}

// A keeper is what the plugin and the controller of one server share. Its writes leave no managedFields.
type keeper struct {
	control.Env
	// counting says that the controller runs.
	counting bool

	mu sync.Mutex
	// meters are those that have been asked for, by namespace and resource, while the namespace has a quota.
	meters map[string]map[string]*meter // guarded by mu
}

// counts reports whether a quota's usage is the keeper's to count.
func (k *keeper) counts(quota object) bool {
	return k.counting && !slices.ContainsFunc(jsonx.Maps(quota, "metadata", "managedFields"),
		func(entry object) bool { return entry["subresource"] == "status" })
}

// handOver makes a client that writes a quota's status its owner, even if the keeper has reported
// the same already. Otherwise it would depend on which of them was first who counts from then on.
func (k *keeper) handOver(ctx context.Context, r *admit.Request) error {
	if r.Subresource != "status" || r.Resource.GroupResource().String() != quotas || !k.counts(r.Object) {
		return nil
	}
	unreported := maps.Clone(r.OldObject)
	unreported["status"] = object{}
	resource := k.Registry.FindStored(k.Store.Snapshot(), quotas)
	resource.Tracker().Update(ctx, &apply.Write{
		Version: resource.View("").Version, Subresource: "status", Manager: r.Manager, Now: k.Source.Now(), Live: unreported, Object: r.Object,
	})
	return nil
}

// decoded returns a quota that is shared, and must not be changed.
func decoded(entry *store.Entry) (object, error) {
	return store.Memo(entry, quotas, func() (object, error) { return registry.Decode(entry) })
}

func refOf(quota object) admission.Ref {
	return admission.Ref{
		Resource: quotas, Subresource: "status",
		Namespace: jsonx.String(quota, "metadata", "namespace"), Name: jsonx.String(quota, "metadata", "name"),
	}
}
