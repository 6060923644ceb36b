package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/launch"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// An oracle is the reference under the real controllers and scheduler, with stand-ins for the rest.
type oracle struct {
	*cluster
	server   *launch.Server
	sessions atomic.Int32
	// lateEvent is when an Event last came long after it was recorded, in nanoseconds since the epoch.
	lateEvent atomic.Int64
}

// controllerFlags choose the controllers that Coracle has, and rateFlags lift the limit on a program's requests.
// periodFlags make the controllers look again sooner, and leave alone every period that decides something.
var (
	rateFlags       = []string{"--kube-api-qps=5000", "--kube-api-burst=10000"}
	periodFlags     = []string{"--node-monitor-period=500ms", "--node-eviction-rate=100", "--pvclaimbinder-sync-period=1s"}
	controllerFlags = []string{
		"--controllers=cronjob,daemonset,deployment,disruption,endpoint,endpointslice,endpointslicemirroring,ephemeral-volume," +
			"garbagecollector,job,namespace,nodelifecycle,persistentvolume-binder,podgc,pv-protection,pvc-protection,replicaset," +
			"replicationcontroller,resourcequota,serviceaccount,statefulset,taint-eviction-controller,ttl-after-finished",
		"--concurrent-deployment-syncs=30", "--concurrent-replicaset-syncs=30", "--concurrent-statefulset-syncs=30",
		"--concurrent-daemonset-syncs=30", "--concurrent-job-syncs=30", "--concurrent-endpoint-syncs=30", "--concurrent-service-endpoint-syncs=30",
	}
)

func clientOf(server *launch.Server) *client {
	return &client{url: server.URL, token: "admin", transport: server.Client().Transport}
}

// startOracle returns an oracle for scenarios.
func startOracle(ctx context.Context, reference string) (*oracle, error) {
	return launchOracle(ctx, reference, firstNodes, tuning{scheduler: rateFlags, controllers: periodFlags})
}

// A tuning holds further flags for the real programs.
type tuning struct{ scheduler, controllers []string }

// launchOracle watches the kinds that are compared, or only those that are named.
func launchOracle(ctx context.Context, reference string, nodes int, flags tuning, kindNames ...string) (*oracle, error) {
	server, err := launch.Start(launch.Target{Reference: reference, ServiceAccounts: true, Flags: []string{
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
	}})
	if err != nil {
		return nil, err
	}
	o := &oracle{server: server}
	if o.cluster, err = connect(ctx, clientOf(server), kindNames...); err != nil {
		server.Stop()
		return nil, err
	}
	o.provisioner = standInProvisioner
	startStandIns(o.cluster)
	if err := o.start(o.ctx, reference, nodes, flags); err != nil {
		o.stop()
		return nil, err
	}
	return o, nil
}

func (o *oracle) start(ctx context.Context, reference string, nodes int, flags tuning) error {
	if err := o.server.RunCluster(reference, flags.scheduler, slices.Concat(rateFlags, controllerFlags, flags.controllers)); err != nil {
		return err
	}
	// The garbage collector is the last to be ready, and the scheduler has to have placed a Pod.
	owner := object{"apiVersion": "v1", "kind": "ConfigMap", "name": "gone", "uid": "gone"}
	pod := object{"spec": object{"containers": []any{object{"name": "c", "image": "app:1"}}, "restartPolicy": "Never"}}
	podPath := kindNamed("Pod").path("probe", "first")
	for _, step := range []func() error{
		func() error { return o.addClass(ctx) },
		func() error { return o.addNodes(ctx, "node", nodes, nil) },
		func() error { return o.addNamespace(ctx, "probe") },
		func() error { return o.apply(ctx, "Pod", "probe", "first", pod) },
		func() error {
			return await(ctx, "the scheduler", func() bool { return finished(o.mirror.get(podPath)) })
		},
		func() error {
			return o.patch(ctx, podPath, "merge", object{"metadata": object{"ownerReferences": []any{owner}}})
		},
		func() error {
			return await(ctx, "the garbage collector", func() bool { return o.mirror.get(podPath) == nil })
		},
	} {
		if err := step(); err != nil {
			return err
		}
	}
	o.listen(o.noteLateEvent)
	o.pulse = shared(o.probe)
	return nil
}

func (o *oracle) stop() {
	o.close()
	o.server.Stop()
}

func (o *oracle) addClass(ctx context.Context) error {
	return o.post(ctx, kindNamed("StorageClass").path("", ""), object{
		"metadata":    object{"name": "standard", "annotations": object{"storageclass.kubernetes.io/is-default-class": "true"}},
		"provisioner": standInProvisioner, "volumeBindingMode": "WaitForFirstConsumer", "allowVolumeExpansion": true,
	})
}

// noteLateEvent notices a backlog: a real controller sends its Events one at a time, and names each by the time at which it arose.
func (o *oracle) noteLateEvent(c change) {
	if kindOf(c.after) != "Event" || c.before != nil {
		return
	}
	if arose, err := strconv.ParseInt(lastWord(nameOf(c.after)), 16, 64); err == nil && time.Since(time.Unix(0, arose)) > 500*time.Millisecond {
		o.lateEvent.Store(time.Now().UnixNano())
	}
}

// probe sends a change through the server, a controller and the watch, and waits until the scheduler and the Events have caught up.
func (o *oracle) probe(ctx context.Context) error {
	path := kindNamed("ReplicaSet").path("probe", "probe")
	next := number(o.mirror.get(path), "spec", "minReadySeconds") + 1
	spec := merged(replicated("probe", 0), object{"minReadySeconds": next})
	if err := o.apply(ctx, "ReplicaSet", "probe", "probe", object{"spec": spec}); err != nil {
		return err
	}
	pids := o.server.PIDs()
	scheduler := pids[len(pids)-2]
	for _, wait := range []struct {
		what string
		done func() bool
	}{
		{"the controllers", func() bool { return number(o.mirror.get(path), "status", "observedGeneration") >= next }},
		{"the scheduler", func() bool { return workload.Asleep(scheduler) }},
		{"the Events", func() bool { return time.Since(time.Unix(0, o.lateEvent.Load())) > 500*time.Millisecond }},
	} {
		began := time.Now()
		if err := await(ctx, wait.what, wait.done); err != nil {
			return err
		}
		if took := time.Since(began); took > 5*time.Second {
			fmt.Fprintf(os.Stderr, "the machine is busy: waited %.0f s for %s\n", took.Seconds(), wait.what)
		}
	}
	return nil
}

// shared returns a pulse by which all who wait at one time share one probe, which begins after they have asked.
func shared(probe func(context.Context) error) func(context.Context) error {
	var mu sync.Mutex
	var began time.Time
	var err error
	return func(ctx context.Context) error {
		asked := time.Now()
		mu.Lock()
		defer mu.Unlock()
		if began.Before(asked) && err == nil {
			if err = sleep(ctx, time.Until(began.Add(150*time.Millisecond))); err == nil {
				began = time.Now()
				err = probe(ctx)
			}
		}
		return err
	}
}

// playAll plays first the scenarios that share the first nodes, then those with nodes of their own, and then one by one
// those that need the cluster to themselves. It calls done for each, from several goroutines.
func (o *oracle) playAll(scenarios []*scenario, parallel int, done func(i int, r recording, err error)) {
	var groups [3][]int
	for i, sc := range scenarios {
		group := min(sc.OwnNodes, 1)
		if sc.alone() {
			group = 2
		}
		groups[group] = append(groups[group], i)
	}
	for g, width := range []int{parallel, parallel, 1} {
		each(len(groups[g]), width, func(i int) {
			s := newSession(o.cluster, scenarios[groups[g][i]], int(o.sessions.Add(1)))
			r, err := s.play()
			if err := o.clear(o.ctx, s); err != nil {
				o.cancel(fmt.Errorf("clearing up after %s: %w", s.Name, err))
			}
			done(groups[g][i], r, err)
		})
	}
}

// clear removes what a session has left. That costs far less than to delete its namespace.
func (o *oracle) clear(ctx context.Context, s *session) error {
	steps, _ := s.parse(s.namespace) // it has been checked
	touches := func(kindName string) bool {
		return s.isAlone && slices.ContainsFunc(steps, func(st *step) bool { return st.kind.name == kindName })
	}
	isLeft := func(left object) bool {
		first := kindOf(left) == "Node" && strings.HasPrefix(nameOf(left), "node-")
		return s.owns(left) && kindOf(left) != "Event" && (!first || touches("Node"))
	}
	var failure error
	remove := func(path string) {
		failure = errors.Join(failure, unlessGone(o.delete(ctx, path, object{"gracePeriodSeconds": 0, "propagationPolicy": "Background"})))
	}
	err := await(ctx, "the objects to go", func() bool {
		for _, k := range kinds {
			for _, left := range o.find(func(left object) bool { return kindOf(left) == k.name && isLeft(left) }) {
				remove(pathOf(left))
				if at(left, "metadata", "finalizers") != nil {
					failure = errors.Join(failure, unlessGone(o.patch(ctx, pathOf(left), "merge", object{"metadata": object{"finalizers": nil}})))
				}
			}
		}
		return failure != nil || o.pulse(ctx) != nil || o.find(isLeft) == nil
	})
	for _, path := range s.leftovers {
		remove(path)
	}
	if touches("StorageClass") {
		remove(kindNamed("StorageClass").path("", "standard"))
		err = errors.Join(err, o.addClass(ctx))
	}
	if touches("Node") {
		err = errors.Join(err, o.addNodes(ctx, "node", firstNodes, nil), o.pulse(ctx))
	}
	return errors.Join(failure, err)
}

// each calls f with the numbers below count, width at a time.
func each(count, width int, f func(i int)) {
	var running sync.WaitGroup
	slots := make(chan struct{}, width)
	for i := range count {
		slots <- struct{}{}
		running.Go(func() {
			f(i)
			<-slots
		})
	}
	running.Wait()
}
