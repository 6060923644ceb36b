package main

import (
	"context"
	"fmt"
	"net/http"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// widgets are custom objects, in JSON.
var widgets = &collection{
	path: workload.Widgets, accept: workload.JSON, mark: `Rolling"`,
	install: workload.Install, create: createWidget, setStatus: setWidgetStatus, revision: jsonRevision,
}

func createWidget(ctx context.Context, c *workload.Client, i int) error {
	return expect(ctx, c, workload.Post(workload.Widgets, workload.Widget(name(i), i%shards, "new")), http.StatusCreated, name(i))
}

func setWidgetStatus(ctx context.Context, c *workload.Client, id, serial int) error {
	message := tick(id, serial)
	patch := `{"status":{"readyReplicas":3,"conditions":[{"type":"Ready","status":"True",` +
		`"lastTransitionTime":"2025-01-01T00:00:00Z","message":"` + message + `"}]}}`
	return expect(ctx, c, workload.Patch(workload.Widgets+"/"+name(hot(id, serial))+"/status", []byte(patch)), http.StatusOK, message)
}

// applyWidget sends the whole object with one field changed.
func (r *rig) applyWidget(ctx context.Context) (result, error) {
	return r.throughput(ctx, widgets, clients, func(ctx context.Context, c *workload.Client, id, serial int) error {
		i, note := hot(id, serial), fmt.Sprintf("applied-%d.", serial)
		return expect(ctx, c, applyRequest(widgets.object(i), workload.Widget(name(i), i%shards, note)), http.StatusOK, note)
	})
}

func jsonRevision(body []byte) uint64 {
	n, _ := numberAfter(body, `resourceVersion":"`)
	return n
}
