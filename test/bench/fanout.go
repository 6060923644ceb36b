package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

const (
	watchers = 200
	writers  = 16
)

// delivery follows the one change that a writer has under way.
type delivery struct {
	serial, awaited atomic.Int64
	done            chan struct{}
}

// fanout measures events delivered to watchers that have a connection each. A
// writer goes on only when every watcher has its last change, so a lost event
// stalls the workload until it fails, and no backlog goes uncounted.
func (r *rig) fanout(ctx context.Context, of *collection) (res result, err error) {
	if err := r.load(ctx, of); err != nil {
		return result{}, err
	}
	c := r.client(of)
	defer c.Close()
	none, err := c.Do(ctx, workload.Get(of.path+"?labelSelector=absent"), http.StatusOK)
	if err != nil {
		return result{}, err
	}
	from := of.revision(none)
	deliveries := make([]delivery, writers)
	for i := range deliveries {
		deliveries[i].done = make(chan struct{}, 1)
	}
	var opening sync.WaitGroup
	opening.Add(watchers)
	finished := errors.New("finished")

	watch := func(ctx context.Context) error {
		return workload.Parallel(ctx, watchers, func(ctx context.Context, _ int) error {
			return r.follow(ctx, of, from, sync.OnceFunc(opening.Done), deliveries)
		})
	}
	write := func(ctx context.Context) (err error) {
		opening.Wait()
		res, err = r.throughput(ctx, of, writers, func(ctx context.Context, c *workload.Client, id, serial int) error {
			return deliveries[id].send(ctx, of, c, id, serial)
		})
		return cmp.Or(err, finished)
	}
	if err := workload.Together(ctx, watch, write); !errors.Is(err, finished) {
		return result{}, err
	}
	res.value *= watchers
	res.serverCPU /= watchers
	return res, nil
}

func (d *delivery) send(ctx context.Context, of *collection, c *workload.Client, id, serial int) error {
	d.serial.Store(int64(serial))
	d.awaited.Store(watchers)
	if err := of.setStatus(ctx, c, id, serial); err != nil {
		return err
	}
	select {
	case <-d.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(20 * time.Second):
		return fmt.Errorf("%d of %d watchers never got a change", d.awaited.Load(), watchers)
	}
}

// follow is one watcher. Like an informer, it resumes if the server ends its stream.
func (r *rig) follow(ctx context.Context, of *collection, last uint64, opened func(), deliveries []delivery) error {
	defer opened()
	c := r.client(of)
	defer c.Close()
	for range 100 {
		err := c.Watch(ctx, of.path, last, opened, func(event []byte) error {
			id, rest := numberAfter(event, "tick-")
			serial, _ := numberAfter(rest, "-")
			version := of.revision(event)
			if version <= last || id >= writers || deliveries[id].serial.Load() != int64(serial) {
				return fmt.Errorf("an unexpected event after revision %d: %.300q", last, event)
			}
			last = version
			if deliveries[id].awaited.Add(-1) == 0 {
				deliveries[id].done <- struct{}{}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return errors.New("the server ended one watch 100 times")
}

// numberAfter reads the digits that follow the first mark in text.
func numberAfter(text []byte, mark string) (n uint64, rest []byte) {
	_, rest, _ = bytes.Cut(text, []byte(mark))
	for ; len(rest) > 0 && '0' <= rest[0] && rest[0] <= '9'; rest = rest[1:] {
		n = 10*n + uint64(rest[0]-'0')
	}
	return n, rest
}
