package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/launch"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// A rollout is what it cost to make a Deployment available.
type rollout struct {
	took time.Duration
	mib  float64 // the peak of the servers' processes, without the stand-ins
}

func (r rollout) print(side string, pods, nodes int) {
	fmt.Printf("%-8s %6d Pods on %4d nodes: %8.2f s, %6.0f MiB at the peak\n", side, pods, nodes, r.took.Seconds(), r.mib)
}

// bench rolls out a Deployment on Coracle, a larger one too, and then the first on the oracle.
func (c *command) bench(ctx context.Context) error {
	if c.Coracle == "" || c.pods < 1 || c.pods > 250*c.nodes {
		return errors.New("bench needs -coracle, and from 1 to 250 Pods for each node")
	}
	ours, err := c.benchGrowth(ctx)
	if err != nil {
		return err
	}
	if c.Reference != "" {
		for _, oracle := range []struct {
			scheduler string
			flags     []string
		}{{"its default rate of requests", nil}, {"no limit on its requests", rateFlags}} {
			theirs, err := benchOracle(ctx, c.Reference, c.pods, c.nodes, tuning{scheduler: oracle.flags})
			if err != nil {
				return err
			}
			theirs.print("oracle", c.pods, c.nodes)
			fmt.Printf("with a scheduler that has %s, the oracle takes %.1f times the time and %.1f times the memory\n",
				oracle.scheduler, theirs.took.Seconds()/ours.took.Seconds(), theirs.mib/ours.mib)
		}
	}
	return nil
}

// benchGrowth compares the larger rollout with the mean of as many small ones as make the same work, and returns that mean.
// Half of them come before it and half after, because a shared machine's speed drifts by more than is to be measured.
func (c *command) benchGrowth(ctx context.Context) (mean rollout, err error) {
	var large rollout
	runs := max(c.growth, 1)
	for i := range runs {
		if runs > 1 && i == runs/2 {
			if large, err = benchCoracle(ctx, c.Coracle, runs*c.pods, runs*c.nodes); err != nil {
				return mean, err
			}
			large.print("Coracle", runs*c.pods, runs*c.nodes)
		}
		small, err := benchCoracle(ctx, c.Coracle, c.pods, c.nodes)
		if err != nil {
			return mean, err
		}
		small.print("Coracle", c.pods, c.nodes)
		mean.took += small.took / time.Duration(runs)
		mean.mib += small.mib / float64(runs)
	}
	if runs > 1 {
		mean.print("mean", c.pods, c.nodes)
		fmt.Printf("%d times the size takes %.1f times the time and %.1f times the memory\n",
			runs, large.took.Seconds()/mean.took.Seconds(), large.mib/mean.mib)
	}
	return mean, nil
}

func benchCoracle(ctx context.Context, binary string, pods, nodes int) (rollout, error) {
	server, err := startCoracle(binary, nodes)
	if err != nil {
		return rollout{}, err
	}
	defer server.Stop()
	c, err := connect(ctx, clientOf(server), "Node", "Deployment")
	if err != nil {
		return rollout{}, err
	}
	defer c.close()
	if err := c.awaitNodes(c.ctx, "node", nodes); err != nil {
		return rollout{}, err
	}
	return rollOut(c, server, pods)
}

func benchOracle(ctx context.Context, reference string, pods, nodes int, flags tuning) (rollout, error) {
	o, err := launchOracle(ctx, reference, nodes, flags, "Node", "Deployment", "Pod")
	if err != nil {
		return rollout{}, err
	}
	defer o.stop()
	return rollOut(o.cluster, o.server, pods)
}

func rollOut(c *cluster, server *launch.Server, pods int) (r rollout, err error) {
	if err := c.addNamespace(c.ctx, "bench"); err != nil {
		return r, err
	}
	ctx, available := context.WithCancel(c.ctx)
	defer available()
	defer c.listen(func(c change) {
		if kindOf(c.after) == "Deployment" && number(c.after, "status", "availableReplicas") == pods {
			available()
		}
	})()
	began := time.Now()
	if err := c.apply(c.ctx, "Deployment", "bench", "web", object{"spec": replicated("web", pods)}); err != nil {
		return r, err
	}
	<-ctx.Done()
	r.took = time.Since(began)
	r.mib, err = workload.PeakRSS(server.PIDs())
	return r, errors.Join(context.Cause(c.ctx), err)
}

// replicated returns the spec of a plain Deployment or ReplicaSet.
func replicated(app string, replicas int) object {
	labels := object{"app": app}
	return object{
		"replicas": replicas, "selector": object{"matchLabels": labels},
		"template": object{"metadata": object{"labels": labels}, "spec": object{"containers": []any{object{"name": "c", "image": "app:1"}}}},
	}
}
