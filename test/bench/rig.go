package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/launch"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

const (
	clients    = 32
	shards     = 100         // values of the shard label
	hotObjects = 4 * clients // objects that the updates go to
)

// rig is one server under test. Each workload asks it for the set-up it needs,
// which is done once and shared.
type rig struct {
	target  launch.Target
	objects int
	window  time.Duration

	server *launch.Server
	loaded *collection  // what it has been filled with, if anything
	crds   int          // installed besides that of the Widgets
	serial atomic.Int64 // numbers the operations, so that no two writes are alike
}

func (r *rig) stop() {
	if r.server != nil {
		r.server.Stop()
	}
	r.server, r.loaded, r.crds = nil, nil, 0
}

func (r *rig) launch() (err error) {
	if r.server == nil {
		r.server, err = launch.Start(r.target)
	}
	return err
}

// A collection is the objects of one kind that a server is filled with, and how a client reaches them.
type collection struct {
	path, accept string
	// mark is a text that each object has once, by which a list's items are counted.
	mark    string
	install func(context.Context, *workload.Client) error
	// create makes object number i.
	create func(ctx context.Context, c *workload.Client, i int) error
	// setStatus writes the message tick-ID-SERIAL to one of the client's objects.
	setStatus operation
	// revision reads the resourceVersion of a list or of an event.
	revision func(body []byte) uint64
}

func (r *rig) client(of *collection) *workload.Client {
	c := workload.NewClient(r.server)
	c.Accept = of.accept
	return c
}

// load leaves a server running with r.objects objects of a collection, and none of another.
func (r *rig) load(ctx context.Context, of *collection) error {
	if r.loaded == of {
		return nil
	}
	if r.loaded != nil {
		r.stop()
	}
	if err := r.launch(); err != nil {
		return err
	}
	c := r.client(of)
	defer c.Close()
	if err := of.install(ctx, c); err != nil {
		return err
	}
	err := workload.Parallel(ctx, clients, func(ctx context.Context, first int) (err error) {
		c := r.client(of)
		defer c.Close()
		for i := first; i < r.objects && err == nil; i += clients {
			err = of.create(ctx, c, i)
		}
		return err
	})
	if err != nil {
		return err
	}
	r.loaded = of
	// A selective list shows that the cache has caught up without inflating RSS.
	return of.listCount(ctx, c, oneShard, r.objects/shards)
}

// name scatters consecutive numbers over the key space, as real names are.
func name(i int) string { return fmt.Sprintf("widget-%08x", uint32(i)*2654435761) }

func (of *collection) object(i int) string { return of.path + "/" + name(i) }

// operation is one step of client number id. No two steps have the same serial.
type operation func(ctx context.Context, c *workload.Client, id, serial int) error

// throughput has n clients repeat op on the loaded server: a quarter of the
// window to warm up, then the window itself.
func (r *rig) throughput(ctx context.Context, of *collection, n int, op operation) (result, error) {
	if err := r.load(ctx, of); err != nil {
		return result{}, err
	}
	pool := make([]*workload.Client, n)
	for id := range pool {
		pool[id] = r.client(of)
		defer pool[id].Close()
	}
	repeat := func(d time.Duration) error {
		began := time.Now()
		return workload.Parallel(ctx, n, func(ctx context.Context, id int) error {
			for {
				if err := op(ctx, pool[id], id, int(r.serial.Add(1))); err != nil || time.Since(began) >= d {
					return err
				}
			}
		})
	}
	if err := repeat(r.window / 4); err != nil {
		return result{}, err
	}
	before, err := r.read()
	if err == nil {
		err = repeat(r.window)
	}
	if err != nil {
		return result{}, err
	}
	after, err := r.read()
	ops, server, client := float64(after.ops-before.ops), after.server-before.server, after.client-before.client
	return result{
		value:       ops / after.at.Sub(before.at).Seconds(),
		serverCPU:   float64(server.Microseconds()) / ops,
		clientShare: float64(client) / float64(max(1, client+server)),
	}, err
}

// reading is the operations done and the CPU used up to some moment.
type reading struct {
	at             time.Time
	ops            int64
	server, client time.Duration
}

func (r *rig) read() (reading, error) {
	client, _ := workload.CPU([]int{os.Getpid()})
	server, err := workload.CPU(r.server.PIDs())
	return reading{time.Now(), r.serial.Load(), server, client}, err
}

// expect sends req and checks the code and that the answer holds text, which
// costs far less than decoding it.
func expect(ctx context.Context, c *workload.Client, req workload.Request, code int, text string) error {
	answer, err := c.Do(ctx, req, code)
	if err == nil && !bytes.Contains(answer, []byte(text)) {
		err = fmt.Errorf("the answer to %s %s lacks %s: %.200s", req.Method, req.Path, text, answer)
	}
	return err
}
