package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

const (
	writers  = 8
	watchers = 16
	// kept is how many objects each writer has at a time. Their names are never used again.
	kept = 100
)

// A load counts what its roles have done.
type load struct{ writes, events atomic.Int64 }

// A role is one client's round, and how often it begins.
type role struct {
	every time.Duration
	round func(ctx context.Context, c *workload.Client, n int) error
}

func (r role) play(ctx context.Context, c *workload.Client) error {
	defer c.Close()
	pace := time.NewTicker(max(r.every, time.Microsecond))
	defer pace.Stop()
	for n := 0; ; n++ {
		if err := r.round(ctx, c, n); err != nil {
			return err
		}
		select {
		case <-pace.C:
		case <-ctx.Done():
			return nil
		}
	}
}

func (l *load) roles(rate int) []role {
	roles := []role{{time.Second, l.defineAndDrop}}
	for writer := range writers {
		roles = append(roles, role{3 * writers * time.Second / time.Duration(rate), func(ctx context.Context, c *workload.Client, n int) error {
			return l.write(ctx, c, writer, n)
		}})
	}
	for range watchers {
		roles = append(roles, role{time.Second, l.watch})
	}
	return roles
}

type step struct {
	workload.Request
	want int
}

func (l *load) take(ctx context.Context, c *workload.Client, steps ...step) error {
	for _, s := range steps {
		if _, err := c.Do(ctx, s.Request, s.want); err != nil {
			return err
		}
		l.writes.Add(1)
	}
	return nil
}

// write creates an object, changes it, and deletes the oldest.
func (l *load) write(ctx context.Context, c *workload.Client, writer, n int) error {
	name := func(n int) string { return fmt.Sprintf("w%d-%d", writer, n) }
	steps := []step{
		{workload.Post(workload.Widgets, workload.Widget(name(n), writer, "")), http.StatusCreated},
		{workload.Patch(workload.Widgets+"/"+name(n), fmt.Appendf(nil, `{"metadata":{"labels":{"round-%d":"x"}}}`, n)), http.StatusOK},
	}
	if n >= kept {
		steps = append(steps, step{workload.Delete(workload.Widgets + "/" + name(n-kept)), http.StatusOK})
	}
	return l.take(ctx, c, steps...)
}

// defineAndDrop makes a namespace and a kind with one object, and leaves the controllers to remove them.
func (l *load) defineAndDrop(ctx context.Context, c *workload.Client, n int) error {
	const definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
	fill := strings.NewReplacer("#", fmt.Sprint(n)).Replace
	post := func(path, body string) step {
		return step{workload.Post(fill(path), []byte(fill(body))), http.StatusCreated}
	}
	return l.take(ctx, c,
		post("/api/v1/namespaces", `{"metadata":{"name":"n#"}}`),
		post(definitions, `{"metadata":{"name":"things.g#.example.com"},"spec":{"group":"g#.example.com","scope":"Namespaced",
			"names":{"plural":"things","kind":"Thing"},"versions":[{"name":"v1","served":true,"storage":true,
			"schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-validations":[{"rule":"self.metadata.name != 'x#'"}]}}}]}}`),
		post("/apis/g#.example.com/v1/namespaces/n#/things", `{"apiVersion":"g#.example.com/v1","kind":"Thing","metadata":{"name":"a"}}`),
		step{workload.Get("/openapi/v3"), http.StatusOK},
		step{workload.Delete(fill("/api/v1/namespaces/n#")), http.StatusOK},
		step{workload.Delete(fill(definitions + "/things.g#.example.com")), http.StatusOK})
}

// watch follows all objects for some seconds, and then hangs up.
func (l *load) watch(ctx context.Context, c *workload.Client, _ int) error {
	defer c.Close()
	ctx, cancel := context.WithTimeout(ctx, time.Second+rand.N(20*time.Second))
	defer cancel()
	err := c.Watch(ctx, workload.Widgets, 0, nil, func([]byte) error {
		l.events.Add(1)
		return nil
	})
	if ctx.Err() != nil {
		return nil
	}
	return errors.Join(errors.New("a watch ended before its time"), err)
}
