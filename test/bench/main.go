// Command bench runs the same workloads against the reference and Coracle, one
// server at a time, and compares them. Ratios above 1 favour Coracle.
//
//	bench [-reference DIR] [-coracle BINARY] [-only NAME,...] [-scale F] [-time D] [-min NAME=RATIO,...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/launch"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// benchmark is a named workload. Those with a rate unit also report CPU per operation.
type benchmark struct {
	name, unit string
	run        func(*rig, context.Context) (result, error)
}

// benchmarks run in this order. Writes last for a fixed time, so they leave more
// data on a faster server and come after all that depends on the amount stored.
var benchmarks = []benchmark{
	{"start", "ms", (*rig).start},
	{"first-object", "ms", (*rig).firstObject},
	{"idle-rss", "MiB", (*rig).idleRSS},
	{"loaded-rss", "MiB", (*rig).loadedRSS},
	{"get", "ops/s", on(widgets, (*rig).get)},
	{"list", "lists/s", on(widgets, (*rig).list)},
	{"list-selector", "lists/s", on(widgets, (*rig).listSelector)},
	{"restart", "ms", (*rig).restart},
	{"patch-status", "ops/s", on(widgets, (*rig).patchStatus)},
	{"apply", "ops/s", (*rig).applyWidget},
	{"fanout", "events/s", on(widgets, (*rig).fanout)},
	{"create-1", "ops/s", on(widgets, (*rig).createAlone)},
	{"create-32", "ops/s", on(widgets, (*rig).createTogether)},
	{"proto-get", "ops/s", on(pods, (*rig).get)},
	{"proto-list", "lists/s", on(pods, (*rig).list)},
	{"proto-stream", "lists/s", on(pods, (*rig).streamList)},
	{"proto-patch-status", "ops/s", on(pods, (*rig).patchStatus)},
	{"proto-fanout", "events/s", on(pods, (*rig).fanout)},
	{"proto-apply", "ops/s", (*rig).applyDeployment},
	{"proto-create", "ops/s", on(pods, (*rig).createTogether)},
	{"crds-restart", "ms", (*rig).restartWithDefinitions},
	{"crds-install", "ms", (*rig).installAmongDefinitions},
}

// on binds a workload to the objects that it works on.
func on(of *collection, run func(*rig, context.Context, *collection) (result, error)) func(*rig, context.Context) (result, error) {
	return func(r *rig, ctx context.Context) (result, error) { return run(r, ctx, of) }
}

// result is one workload's outcome on one server.
type result struct {
	value       float64
	serverCPU   float64 // µs per operation
	clientShare float64 // bench's own part of the CPU that it and the server used
	failed      bool
}

func main() {
	if err := run(); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func run() error {
	var given launch.Target
	given.Bind(flag.CommandLine)
	only := flag.String("only", "", "comma-separated workloads to run; proto-* is all that begin so")
	scale := flag.Float64("scale", 1, "multiplies the 5,000 stored objects")
	window := flag.Duration("time", 2*time.Second, "how long each throughput workload is measured")
	minimums := flag.String("min", "", "comma-separated NAME=RATIO to reach; NAME may end in /cpu")
	flag.Parse()
	selected, err := workload.Select(benchmarks, func(b benchmark) string { return b.name }, *only)
	if err != nil {
		return err
	}
	objects := int(5000**scale/shards+0.5) * shards
	if objects < hotObjects || *window <= 0 || flag.NArg() > 0 {
		return errors.New("-scale must be at least 0.03 and -time positive, and there are no other arguments")
	}
	var columns []column
	if given.Reference != "" {
		columns = append(columns, column{name: "reference", target: launch.Target{Reference: given.Reference}})
	}
	if given.Coracle != "" {
		columns = append(columns, column{name: "Coracle", target: launch.Target{Coracle: given.Coracle}})
	}
	if len(columns) == 0 || len(columns) == 1 && *minimums != "" {
		return errors.New("give -reference, -coracle or both; -min needs both")
	}
	rows := rowsOf(selected)
	floors, err := parseFloors(*minimums, rows)
	if err != nil {
		return err
	}

	debug.SetGCPercent(800) // leave the cores to the server
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	for i, c := range columns {
		columns[i].results = measure(ctx, c.name, &rig{target: c.target, objects: objects, window: *window}, selected)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	printTable(rows, columns)
	return summarise(rows, columns, floors)
}

// measure runs the selected workloads on one server and prints their failures.
func measure(ctx context.Context, server string, r *rig, selected []benchmark) map[string]result {
	defer r.stop()
	results := map[string]result{}
	for _, b := range selected {
		if ctx.Err() != nil {
			break
		}
		// Generous enough to load the objects at 50 a second.
		ctx, cancel := context.WithTimeout(ctx, 2*time.Minute+2*r.window+time.Duration(r.objects)*20*time.Millisecond)
		res, err := b.run(r, ctx)
		cancel()
		if err != nil {
			fmt.Printf("FAIL %s on %s: %v\n", b.name, server, err)
			res = result{failed: true}
			r.stop() // the next workload starts afresh
		}
		results[b.name] = res
	}
	return results
}
