package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// patience is how long a request may take before it counts as hung.
const patience = 20 * time.Second

// crdChurn updates and deletes the CRD under writers and watchers, then creates
// it again. Meanwhile their requests may be refused, but must be answered.
func (t *trial) crdChurn(ctx context.Context) (string, error) {
	var served, refused atomic.Int64
	count := func(err error) error {
		switch {
		case err == nil:
			served.Add(1)
		case workload.Code(err) != 0:
			refused.Add(1)
		default:
			return err
		}
		return nil
	}
	for round := range t.rounds {
		var gone atomic.Bool
		err := workload.Together(ctx,
			func(ctx context.Context) error {
				defer gone.Store(true)
				return t.updateAndDelete(ctx, t.random(round, 0))
			},
			func(ctx context.Context) error {
				writers := t.writers(round, 4)
				return workload.Parallel(ctx, len(writers), func(ctx context.Context, i int) error {
					return t.repeatUntil(ctx, &gone, func(ctx context.Context, c *workload.Client) error {
						done, err := write(ctx, c, writers[i].next())
						writers[i].acked = append(writers[i].acked, done) // even if refused, for fresh names
						return count(err)
					})
				})
			},
			func(ctx context.Context) error {
				return workload.Parallel(ctx, 4, func(ctx context.Context, _ int) error {
					return t.repeatUntil(ctx, &gone, func(ctx context.Context, c *workload.Client) error {
						// Only the server ends this watch, at the latest when the CRD goes.
						return count(c.Watch(ctx, workload.Widgets, 0, nil, func([]byte) error { return nil }))
					})
				})
			})
		if err == nil {
			err = t.recreate(ctx)
		}
		if err != nil {
			return "", fmt.Errorf("round %d: %w", round+1, err)
		}
	}
	return fmt.Sprintf("%d re-created CRDs began empty; meanwhile %d requests served, %d refused, none hung",
		t.rounds, served.Load(), refused.Load()), nil
}

func (t *trial) repeatUntil(ctx context.Context, done *atomic.Bool, request func(context.Context, *workload.Client) error) error {
	c := t.client()
	defer c.Close()
	for i := 0; i < maxWrites && !done.Load(); i++ {
		limited, cancel := context.WithTimeout(ctx, patience)
		err := request(limited, c)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("a write or watch hung for %v: %w", patience, err)
		} else if err != nil {
			return err
		}
		time.Sleep(time.Millisecond)
	}
	return nil
}

// updateAndDelete adds fields to the schema, checks that an object outlives
// that, and deletes the CRD.
func (t *trial) updateAndDelete(ctx context.Context, random *rand.Rand) error {
	if _, err := write(ctx, t.admin, change{Type: added, Name: "witness"}); err != nil {
		return err
	}
	for i := range 4 {
		if err := workload.Sleep(ctx, between(random, 20*time.Millisecond, 300*time.Millisecond)); err != nil {
			return err
		}
		patch := fmt.Appendf(nil, `[{"op":"add","value":{"type":"string","default":"on"},`+
			`"path":"/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/extra%d"}]`, i)
		update := workload.Request{Method: "PATCH", Path: workload.WidgetCRD, Type: workload.JSONPatch, Body: patch}
		if _, err := t.admin.Do(ctx, update, http.StatusOK); err != nil {
			return err
		}
	}
	if _, err := t.admin.Do(ctx, workload.Get(path("witness")), http.StatusOK); err != nil {
		return err
	}
	if _, err := t.admin.Do(ctx, workload.Delete(workload.WidgetCRD), http.StatusOK); err != nil {
		return err
	}
	return workload.Await(ctx, func() error {
		_, err := t.admin.Do(ctx, workload.Get(workload.WidgetCRD), http.StatusNotFound)
		return err
	})
}

func (t *trial) recreate(ctx context.Context) error {
	if err := workload.Install(ctx, t.admin); err != nil {
		return err
	}
	found, err := awaitList(ctx, t.admin)
	if err != nil {
		return err
	}
	if err := found.objects.equal(nil); err != nil {
		return fmt.Errorf("the re-created kind has %d objects: %w", len(found.objects), err)
	}
	return nil
}
