package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// oneShard selects 1% of the objects.
const oneShard = "labelSelector=shard%3Ds07"

func (r *rig) createAlone(ctx context.Context, of *collection) (result, error) {
	return r.creates(ctx, of, 1)
}

func (r *rig) createTogether(ctx context.Context, of *collection) (result, error) {
	return r.creates(ctx, of, clients)
}

func (r *rig) creates(ctx context.Context, of *collection, n int) (result, error) {
	return r.throughput(ctx, of, n, func(ctx context.Context, c *workload.Client, _, serial int) error {
		return of.create(ctx, c, r.objects+serial)
	})
}

// get reads the latest version, as clients do by default.
func (r *rig) get(ctx context.Context, of *collection) (result, error) {
	return r.throughput(ctx, of, clients, func(ctx context.Context, c *workload.Client, _, serial int) error {
		i := serial % r.objects
		return expect(ctx, c, workload.Get(of.object(i)), http.StatusOK, name(i))
	})
}

// hot picks one of the objects that only client id updates. They are few, so
// that on a slow server too most updates are not an object's first.
func hot(id, serial int) int { return id + clients*(serial%(hotObjects/clients)) }

func (r *rig) patchStatus(ctx context.Context, of *collection) (result, error) {
	return r.throughput(ctx, of, clients, of.setStatus)
}

// tick is the message of a status. The watchers of fanout read its numbers.
func tick(id, serial int) string { return fmt.Sprintf("tick-%d-%d.", id, serial) }

func applyRequest(path string, object []byte) workload.Request {
	return workload.Request{Method: "PATCH", Path: path + "?fieldManager=applier&force=true", Type: workload.ApplyPatch, Body: object}
}

func (r *rig) list(ctx context.Context, of *collection) (result, error) {
	return r.cachedLists(ctx, of, "", r.objects)
}

func (r *rig) listSelector(ctx context.Context, of *collection) (result, error) {
	return r.cachedLists(ctx, of, "&"+oneShard, r.objects/shards)
}

// cachedLists has one client list at resourceVersion=0, which the reference
// serves from its cache without asking etcd.
func (r *rig) cachedLists(ctx context.Context, of *collection, query string, want int) (result, error) {
	return r.throughput(ctx, of, 1, func(ctx context.Context, c *workload.Client, _, _ int) error {
		return of.listCount(ctx, c, "resourceVersion=0"+query, want)
	})
}

func (of *collection) listCount(ctx context.Context, c *workload.Client, query string, want int) error {
	answer, err := c.Do(ctx, workload.Get(of.path+"?"+query), http.StatusOK)
	if err != nil {
		return err
	}
	if got := bytes.Count(answer, []byte(of.mark)); got != want {
		return fmt.Errorf("the list ?%s has %d items, not %d", query, got, want)
	}
	return nil
}

// streamList has one client fill its cache as an informer does: by a watch that begins with every object.
func (r *rig) streamList(ctx context.Context, of *collection) (result, error) {
	request := workload.Get(of.path + "?watch=true&sendInitialEvents=true&allowWatchBookmarks=true&resourceVersionMatch=NotOlderThan")
	complete := errors.New("complete")
	return r.throughput(ctx, of, 1, func(ctx context.Context, c *workload.Client, _, _ int) error {
		got := 0
		err := c.Stream(ctx, request, nil, func(event []byte) error {
			if bytes.Contains(event, []byte(of.mark)) {
				got++
			} else if bytes.Contains(event, []byte("k8s.io/initial-events-end")) {
				return complete
			}
			return nil
		})
		if !errors.Is(err, complete) {
			return cmp.Or(err, errors.New("the streaming list ended before its bookmark"))
		}
		if got != r.objects {
			return fmt.Errorf("the streaming list has %d items, not %d", got, r.objects)
		}
		return nil
	})
}
