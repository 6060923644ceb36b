package fairness

import (
	"context"
	"fmt"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	controllerName = "priority-and-fairness"
	// statusManager owns the condition Dangling.
	statusManager = "api-priority-and-fairness-config-consumer-v1"
	// upkeepDelay is how long a change to a default object lasts at most. The reference looks at them once a minute.
	upkeepDelay = time.Minute
)

// Part brings the two kinds, their default objects and their controller.
func (g *Gate) Part(env *part.Env) part.Part {
	own := control.NewEnv(env.Engine, controllerName, engine.Validated)
	upkeep := func(ctx context.Context) error { return keepDefaults(ctx, own) }
	return part.Part{
		Kinds: []kind.Kind{schemaKind(), levelKind()},
		Seeds: []func(context.Context) error{upkeep},
		Controllers: []part.Controller{{
			Name: controllerName, Essential: true, Resource: flowSchemas,
			New: func(env control.Env) control.Controller { return &controller{Env: env, gate: g, upkeep: upkeep} },
		}},
	}
}

// A controller keeps the condition Dangling of each schema, and runs the upkeep of the defaults under the empty key.
type controller struct {
	control.Env
	gate      *Gate
	upkeep    control.Action
	upkeepDue bool
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	q.Follow(priorityLevels)
	if !untouched(s) {
		q.AddAll(s, flowSchemas)
		c.changed(q)
	}
}

func (c *controller) Observe(change store.Change, q *control.Queue) {
	if key := control.KeyOf(change); key.Resource == flowSchemas {
		q.Add(key)
	} else if change.Before == nil || change.After == nil {
		q.AddAll(c.Store.Snapshot(), flowSchemas)
	}
	c.changed(q)
}

func (c *controller) changed(q *control.Queue) {
	if c.gate.all.Load() != nil {
		c.gate.routesOfAll() // requests that wait get their new seats, even if no other request comes
	}
	if !c.upkeepDue {
		c.upkeepDue = true
		q.AddAt(storage.Key{}, time.Now().Add(upkeepDelay))
	}
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	if key == (storage.Key{}) {
		c.upkeepDue = false
		return c.upkeep
	}
	e := s.Get(key)
	if e == nil {
		return nil
	}
	object, err := jsonx.DecodeObject(e.Data)
	if err != nil {
		return nil
	}
	levelName := jsonx.String(object, "spec", "priorityLevelConfiguration", "name")
	condition := dangling(levelName, s.Get(storage.Key{Resource: priorityLevels, Name: levelName}) != nil)
	if rule.Of(condition).EqualBut(danglingOf(rule.Of(object)), "lastTransitionTime") {
		return nil
	}
	condition["lastTransitionTime"] = source.Timestamp(c.Source.Now())
	ref := control.RefTo(key)
	ref.Subresource = "status"
	return func(ctx context.Context) error {
		return c.Client.Apply(ctx, ref, statusManager, kind.Object{
			"apiVersion": group + "/v1", "kind": "FlowSchema", "metadata": kind.Object{"name": key.Name},
			"status": kind.Object{"conditions": []any{condition}},
		})
	}
}

func danglingOf(schema rule.Value) rule.Value {
	return schema.At("status", "conditions").Find("type", "Dangling")
}

func dangling(levelName string, found bool) kind.Object {
	message := fmt.Sprintf("This FlowSchema references the PriorityLevelConfiguration object named %q", levelName)
	if found {
		return kind.Object{"type": "Dangling", "status": "False", "reason": "Found", "message": message + " and it exists"}
	}
	return kind.Object{"type": "Dangling", "status": "True", "reason": "NotFound", "message": message + " but there is no such object"}
}
