package storagemigration

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/engine/upgrade"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// patience is how long a migration waits for its resource to be defined, as under kube-controller-manager.
const patience = 80 * time.Second

// migrating is the type of the condition by which a definition tells of its latest migration.
const migrating = "StorageMigrating"

// The controller's keys are named after the resources to migrate, so that those of one resource take turns.
type controller struct {
	control.Env
	engine *engine.Engine
}

func decode(e *store.Entry) rule.Value {
	object, _ := jsonx.DecodeObject(e.Data) // the server has written it
	return rule.Of(object)
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	for e := range s.Range(migrations, "", storage.Key{}) {
		c.Observe(store.Change{After: e}, q)
	}
}

// Observe passes over the changes to a migration that is under way, which are the controller's own.
func (c *controller) Observe(change store.Change, q *control.Queue) {
	switch key := control.KeyOf(change); {
	case key.Resource != migrations:
		q.Add(storage.Key{Name: key.Name})
	case change.Before == nil || change.After == nil || finished(decode(change.After)):
		q.Add(storage.Key{Name: targetOf(decode(cmp.Or(change.After, change.Before))).String()})
	}
}

// next returns the migration of a resource whose turn it is, or nil: the one that is running, or else the oldest.
func next(s *store.Snapshot, resource string) (first *store.Entry) {
	for e := range s.Range(migrations, "", storage.Key{}) {
		switch o := decode(e); {
		case finished(o) || targetOf(o).String() != resource:
		case holds(o, running):
			return e
		case first == nil || e.Revision < first.Revision:
			first = e
		}
	}
	return first
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	e := next(s, key.Name)
	if e == nil {
		return c.unmark(s.Get(storage.Key{Resource: registry.DefinitionResource, Name: key.Name}))
	}
	target := targetOf(decode(e))
	resource, definition := c.Registry.Lookup(s, target.Group, target.Resource)
	var served *kind.Version
	for i := 0; resource != nil && served == nil && i < len(resource.Versions); i++ {
		served = resource.Version(resource.Versions[i].Name)
	}
	switch {
	case served == nil:
		return c.await(e, key, q)
	case resource.Review != nil || resource.Traits.Computed != nil:
		return c.end(e, failed, fmt.Sprintf("resource %q does not support discovery operations: [update patch list]", target.WithVersion(served.Name).String()))
	}
	return func(ctx context.Context) error { return c.migrate(ctx, e, key.Name, definition, s.Revision()) }
}

// unmark returns the action, if one is needed, for a definition whose migration was deleted while it ran.
func (c *controller) unmark(definition *store.Entry) control.Action {
	if definition == nil || !holds(rule.Of(kind.Object{"status": jsonx.ValueAt(definition.Data, "status")}), migrating) {
		return nil
	}
	return c.EditSubresource(definition, "status", func(object kind.Object) {
		others := slices.DeleteFunc(jsonx.List(object, "status", "conditions"), func(item any) bool { return item.(kind.Object)["type"] == migrating })
		jsonx.Set(object, others, "status", "conditions")
	})
}

// await has a migration wait for its resource, and fail if that does not come.
func (c *controller) await(e *store.Entry, key storage.Key, q *control.Queue) control.Action {
	o, began := decode(e), c.Source.Now()
	if holds(o, running) {
		began, _ = time.Parse(time.RFC3339, o.At("status", "conditions").Find("type", running).At("lastTransitionTime").Str()) // it was validated
	}
	if !c.Source.Now().Before(began.Add(patience)) {
		return c.end(e, failed, "resource does not exist in discovery")
	}
	q.Follow(registry.DefinitionResource)
	c.PlanAt(q, key, began.Add(patience))
	return func(ctx context.Context) error { return c.report(ctx, e, "", 0) }
}

// migrate runs a migration. The definition is nil for a kind that is written in Go. After a failure it is run again.
func (c *controller) migrate(ctx context.Context, e *store.Entry, resource string, definition *store.Entry, revision int64) error {
	mark := func(status, reason, message string) error {
		if definition == nil {
			return nil
		}
		return c.editStatus(ctx, definition, func(object kind.Object) {
			c.setCondition(object, migrating, status, reason, message)["observedGeneration"] = jsonx.Get(object, "metadata", "generation")
		})
	}
	if o := decode(e); !holds(o, running) || o.At("status", "resourceVersion").Str() == "" {
		if err := c.report(ctx, e, "", revision); err != nil {
			return err
		}
	}
	if err := mark("True", "MigrationRunning", "Migration "+e.Key.Name+" is running"); err != nil {
		return err
	}
	if err := upgrade.Migrate(ctx, c.engine, upgrade.Options{Resources: []string{resource}}); err != nil {
		return errors.Join(err, c.report(ctx, e, fmt.Sprintf(", and will try again after an error: %.1000s", err), revision))
	}
	if err := mark("False", "MigrationSucceeded", "The migration has succeeded and the stored versions have been updated"); err != nil {
		return err
	}
	return c.end(e, succeeded, "Migration completed")(ctx)
}

// report says that a migration is running, with more to its message. A revision other than zero is that at which it began.
func (c *controller) report(ctx context.Context, e *store.Entry, more string, revision int64) error {
	return c.editMigration(ctx, e, func(object kind.Object) {
		c.setCondition(object, running, "True", "MigrationRunning", "The migration is running"+more)
		if revision != 0 && jsonx.String(object, "status", "resourceVersion") == "" {
			jsonx.Set(object, strconv.FormatInt(revision, 10), "status", "resourceVersion")
		}
	})
}

// end returns the action that gives a migration its outcome, which is succeeded or failed.
func (c *controller) end(e *store.Entry, outcome, message string) control.Action {
	return func(ctx context.Context) error {
		return c.editMigration(ctx, e, func(object kind.Object) {
			c.setCondition(object, running, "False", "MigrationCompleted", "Migration completed")
			c.setCondition(object, outcome, "True", "StorageVersionMigration"+outcome, message)
		})
	}
}

// editMigration is editStatus that leaves alone a migration which another replica has finished.
func (c *controller) editMigration(ctx context.Context, e *store.Entry, change func(kind.Object)) error {
	return c.editStatus(ctx, e, func(object kind.Object) {
		if !finished(rule.Of(object)) {
			change(object)
		}
	})
}

// editStatus changes the latest state of an object, unless another has taken its name.
func (c *controller) editStatus(ctx context.Context, e *store.Entry, change func(kind.Object)) error {
	ref := control.RefTo(e.Key)
	ref.Subresource = "status"
	_, err := c.Client.Edit(ctx, ref, func(object kind.Object) error {
		if jsonx.String(object, "metadata", "uid") == e.UID() {
			change(object)
		}
		return nil
	})
	return err
}

// setCondition adds or changes a condition, and returns it. Its time moves only with its status.
func (c *controller) setCondition(object kind.Object, name, status, reason, message string) kind.Object {
	condition := rule.Of(object).At("status", "conditions").Find("type", name).Map()
	if condition == nil {
		condition = kind.Object{"type": name}
		jsonx.Set(object, append(jsonx.List(object, "status", "conditions"), condition), "status", "conditions")
	}
	if condition["status"] != status {
		condition["lastTransitionTime"] = source.Timestamp(c.Source.Now())
	}
	condition["status"], condition["reason"], condition["message"] = status, reason, message
	return condition
}
