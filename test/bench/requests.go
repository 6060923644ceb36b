package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// oneShard selects 1% of the objects.
const oneShard = "labelSelector=shard%3Ds07"

func (r *rig) createAlone(ctx context.Context) (result, error) {
	return r.throughput(ctx, 1, r.createNew)
}

func (r *rig) createTogether(ctx context.Context) (result, error) {
	return r.throughput(ctx, clients, r.createNew)
}

func (r *rig) createNew(ctx context.Context, c *workload.Client, _, serial int) error {
	return create(ctx, c, r.objects+serial)
}

// get reads the latest version, as clients do by default.
func (r *rig) get(ctx context.Context) (result, error) {
	return r.throughput(ctx, clients, func(ctx context.Context, c *workload.Client, _, serial int) error {
		i := serial % r.objects
		return expect(ctx, c, workload.Get(path(i)), http.StatusOK, name(i))
	})
}

// hot picks one of the objects that only client id updates. They are few, so
// that on a slow server too most updates are not an object's first.
func hot(id, serial int) int { return id + clients*(serial%(hotObjects/clients)) }

func (r *rig) patchStatus(ctx context.Context) (result, error) {
	return r.throughput(ctx, clients, setStatus)
}

// setStatus writes the message tick-ID-SERIAL.
func setStatus(ctx context.Context, c *workload.Client, id, serial int) error {
	message := fmt.Sprintf(`"tick-%d-%d"`, id, serial)
	patch := `{"status":{"readyReplicas":3,"conditions":[{"type":"Ready","status":"True",` +
		`"lastTransitionTime":"2025-01-01T00:00:00Z","message":` + message + `}]}}`
	return expect(ctx, c, workload.Patch(path(hot(id, serial))+"/status", []byte(patch)), http.StatusOK, message)
}

// apply sends the whole object with one field changed.
func (r *rig) apply(ctx context.Context) (result, error) {
	return r.throughput(ctx, clients, func(ctx context.Context, c *workload.Client, id, serial int) error {
		i, note := hot(id, serial), fmt.Sprintf("applied-%d.", serial)
		return expect(ctx, c, workload.Request{
			Method: "PATCH", Path: path(i) + "?fieldManager=applier&force=true",
			Type: workload.ApplyPatch, Body: workload.Widget(name(i), i%shards, note),
		}, http.StatusOK, note)
	})
}

func (r *rig) list(ctx context.Context) (result, error) {
	return r.cachedLists(ctx, "", r.objects)
}

func (r *rig) listSelector(ctx context.Context) (result, error) {
	return r.cachedLists(ctx, "&"+oneShard, r.objects/shards)
}

// cachedLists has one client list at resourceVersion=0, which the reference
// serves from its cache without asking etcd.
func (r *rig) cachedLists(ctx context.Context, query string, want int) (result, error) {
	return r.throughput(ctx, 1, func(ctx context.Context, c *workload.Client, _, _ int) error {
		return listCount(ctx, c, "resourceVersion=0"+query, want)
	})
}

// listCount counts a list's items by a text that each has once, in its spec.
func listCount(ctx context.Context, c *workload.Client, query string, want int) error {
	answer, err := c.Do(ctx, workload.Get(workload.Widgets+"?"+query), http.StatusOK)
	if err != nil {
		return err
	}
	if got := bytes.Count(answer, []byte(`Rolling"`)); got != want {
		return fmt.Errorf("the list ?%s has %d items, not %d", query, got, want)
	}
	return nil
}
