package upgrade

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Options say what Migrate does. They convert from apiserver.MigrateOptions, which explains them.
type Options struct {
	Resources         []string
	DropUnknownFields bool
	Progress          func(done, total int)
}

// batchSize is how many objects are rewritten between two reports of progress.
const batchSize = 2 * control.Workers

// Migrate rewrites the outdated objects, each in a write of its own. It keeps no state but the objects, so
// a migration that was interrupted goes on when it is run again. An object that fails does not hold up the others.
func Migrate(ctx context.Context, e *engine.Engine, options Options) error {
	m := &migration{Options: options, engine: e, client: e.As("migration", engine.Trusted)}
	if m.Progress == nil {
		m.Progress = func(int, int) {}
	}
	for {
		if err := m.pass(ctx); !errors.Is(err, storage.ErrConflict) {
			return err
		}
	}
}

type migration struct {
	Options
	engine *engine.Engine
	client *engine.Client
	done   int
}

// pass migrates the objects of one snapshot. It fails with storage.ErrConflict if a definition has changed meanwhile.
func (m *migration) pass(ctx context.Context) error {
	snapshot, err := m.engine.Store.Sync(ctx)
	if err != nil {
		return err
	}
	resources, err := m.resources(snapshot)
	if err != nil {
		return err
	}
	var due []storage.Key
	for _, name := range resources {
		resource := m.engine.Registry.FindStored(snapshot, name)
		for e := range snapshot.Range(name, "", storage.Key{}) {
			if m.client.Outdated(resource, e, m.DropUnknownFields) {
				due = append(due, e.Key)
			}
		}
	}
	failures, err := m.rewrite(ctx, due)
	if err != nil {
		return err
	}
	var errs []error
	for _, name := range resources {
		if f := failures[name]; f != nil {
			errs = append(errs, fmt.Errorf("%s: %w (%d of its kind failed)", record.Name(f.key), f.err, f.count))
		} else if err := m.finish(ctx, snapshot, name); err != nil {
			return err
		}
	}
	return errors.Join(errs...)
}

// resources returns the stored resources to migrate. A definition without objects is among them, for its stored versions.
func (m *migration) resources(s *store.Snapshot) (stored []string, err error) {
	for _, name := range m.Resources {
		if resource := m.engine.Registry.FindStored(s, name); resource != nil {
			name = resource.Stored
		} else if s.Count(name) == 0 {
			return nil, fmt.Errorf("no resource is named %q: write its plural and its group, as in widgets.example.com", name)
		}
		stored = append(stored, name)
	}
	if len(m.Resources) == 0 {
		stored = slices.Collect(s.Resources())
		for definition := range s.Range(registry.DefinitionResource, "", storage.Key{}) {
			stored = append(stored, definition.Key.Name)
		}
	}
	slices.Sort(stored)
	return slices.Compact(stored), nil
}

// A failure is the first object of a resource that could not be migrated, and how many could not.
type failure struct {
	key   storage.Key
	err   error
	count int
}

// rewrite returns the failures by resource. Its error is one that would fail the remaining objects too.
func (m *migration) rewrite(ctx context.Context, due []storage.Key) (map[string]*failure, error) {
	failures, total := map[string]*failure{}, m.done+len(due)
	m.Progress(m.done, total)
	for batch := range slices.Chunk(due, batchSize) {
		errs := control.Each(ctx, batch, func(ctx context.Context, key storage.Key) error {
			return m.client.Migrate(ctx, key, m.DropUnknownFields)
		})
		for i, err := range errs {
			switch resource := batch[i].Resource; {
			case err == nil:
				m.done++
			case ctx.Err() != nil:
				return nil, ctx.Err()
			case errors.Is(err, storage.ErrUnavailable), errors.Is(err, storage.ErrUnknownOutcome), errors.Is(err, storage.ErrClosed):
				return nil, err
			case failures[resource] == nil:
				failures[resource] = &failure{batch[i], err, 1}
			default:
				failures[resource].count++
			}
		}
		m.Progress(m.done, total)
	}
	return failures, nil
}

// finish records that a resource is stored in one version, now that the objects of a snapshot have been migrated.
func (m *migration) finish(ctx context.Context, migrated *store.Snapshot, name string) error {
	latest, resource := m.engine.Store.Snapshot(), m.engine.Registry.FindStored(migrated, name)
	if resource == nil {
		return nil
	}
	if !resource.Traits.Redefinable {
		write, err := survey(m.engine, latest, resource)
		if write == nil {
			return err
		}
		return write(ctx)
	}
	// Each write is guarded by its definition. If that is unchanged, all since the snapshot were at the storage version.
	key := storage.Key{Resource: registry.DefinitionResource, Name: name}
	definition := latest.Get(key)
	if definition == nil {
		return nil
	}
	if definition.Compare(migrated.Get(key)) != 0 {
		return storage.ErrConflict
	}
	status, _ := jsonx.ValueAt(definition.Data, "status").(kind.Object)
	only := []any{resource.View("").Version.Name}
	if jsonx.Equal(status["storedVersions"], only) {
		return nil
	}
	status["storedVersions"] = only
	return m.client.SetStatus(ctx, definition, status)
}
