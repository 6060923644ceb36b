package aggregate

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/serve/discovery"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// managedLabel marks the APIServices that the server keeps for its own versions.
const (
	managedLabel   = "kube-aggregator.kubernetes.io/automanaged"
	managedOnStart = "onstart" // a built-in version, whose APIService may be edited
	managedAlways  = "true"    // a CRD's, whose edits are undone
)

// A registration is a state in which the local APIServices were found to be right.
type registration struct {
	catalog *registry.Catalog
	changed int64
}

func refTo(name string) admission.Ref {
	return admission.Ref{Group: Group, Resource: Plural, Name: name}
}

// register gives each local version its APIService, and removes those of versions that are gone.
// Nothing here depends on them, so it first runs when someone asks for APIServices: a server
// that nobody asks pays for none. Calls may overlap, as each write is harmless to repeat.
func (l *Layer) register(ctx context.Context) error {
	s, err := l.Store.Sync(ctx)
	if err != nil {
		return err
	}
	now := registration{l.Registry.Catalog(s), s.Changed(resource)}
	if last := l.registered.Load(); last != nil && *last == now {
		return nil
	}
	writes := l.repairs(s, localServices(now.catalog))
	if len(writes) == 0 {
		l.registered.Store(&now)
	}
	errs := control.All(ctx, writes)
	return errors.Join(slices.DeleteFunc(errs, control.LostRace)...)
}

// repairs returns the writes that turn the stored APIServices into the wanted ones. It deletes entries from the map wanted.
func (l *Layer) repairs(s *store.Snapshot, wanted map[string]kind.Object) (writes []control.Action) {
	for e := range s.Range(resource, "", storage.Key{}) {
		name, managed := e.Key.Name, e.Labels().Get(managedLabel)
		want, stored := wanted[name], serviceOf(e)
		delete(wanted, name)
		switch {
		case stored == nil || e.Terminating() || managed != managedAlways && managed != managedOnStart:
		case want == nil:
			writes = append(writes, func(ctx context.Context) error {
				return l.Client.Delete(ctx, refTo(name), *metav1.NewPreconditionDeleteOptions(e.UID()))
			})
		case managed == managedAlways && !jsonx.Equal(stored.spec, want["spec"]):
			writes = append(writes, func(ctx context.Context) error {
				_, err := l.Client.Update(ctx, refTo(name), func(o kind.Object) error {
					o["spec"] = jsonx.Clone(want["spec"])
					return nil
				})
				return err
			})
		}
	}
	for _, want := range wanted {
		writes = append(writes, func(ctx context.Context) error {
			_, err := l.Client.Create(ctx, refTo(""), want)
			return err
		})
	}
	return writes
}

func localServices(catalog *registry.Catalog) map[string]kind.Object {
	services := map[string]kind.Object{}
	for _, g := range discovery.Groups(catalog) {
		if g.Name == Group {
			continue
		}
		for _, v := range g.Versions {
			name, managed := v.Name+"."+g.Name, managedAlways
			if v.Static() {
				managed = managedOnStart
			}
			spec := map[string]any{
				"version": v.Name, "groupPriorityMinimum": int64(discovery.GroupPriority(g.Name)), "versionPriority": int64(v.Priority),
			}
			if g.Name != "" {
				spec["group"] = g.Name
			}
			services[name] = kind.Object{"spec": spec, "metadata": map[string]any{"name": name, "labels": map[string]any{managedLabel: managed}}}
		}
	}
	return services
}
