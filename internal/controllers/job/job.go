// Package job runs Jobs to their end, and deletes those that have outlived their TTL.
//
// A Pod is counted in three writes, so that a stop between any two neither loses it nor counts it twice:
//
//  1. Its UID goes into the Job's status.uncountedTerminatedPods.
//  2. Its tracking finalizer is removed, which lets it be deleted.
//  3. Its UID leaves that list, and the counter rises.
//
// An index that has succeeded needs only the first two, as a set cannot hold it twice. Each plan
// writes the status first, on condition that the Job has not changed, and only then touches Pods.
package job

import (
	"cmp"
	"context"
	"maps"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Part brings the controllers.
func Part(r release.Release) part.Part {
	return part.Part{Controllers: []part.Controller{
		{Name: "job", Resource: workload.Jobs, New: func(env control.Env) control.Controller {
			return &controller{
				Actor:      workload.NewActor(env, workload.Account("job-controller")),
				kubernetes: r,
				pods: workload.Family{
					Kind: "Job", Resource: workload.Jobs, Children: workload.Pods, Selector: workload.SelectorOf, Finalizer: batchv1.JobTrackingFinalizer,
				},
			}
		}},
		{Name: "ttl-after-finished", Resource: workload.Jobs, New: func(env control.Env) control.Controller {
			return &reaper{workload.NewActor(env, workload.Account("ttl-after-finished-controller"))}
		}},
	}}
}

type controller struct {
	workload.Actor
	kubernetes release.Release
	pods       workload.Family
	// open has, by name, each Job's Pods that have not finished or have not been counted. A plan looks at no others.
	open     map[identity]map[string]*store.Entry
	backoffs map[identity]backoff
}

// An identity tells a Job from an earlier one of its name.
type identity struct{ namespace, uid string }

func identityOf(job *store.Entry) identity { return identity{job.Key.Namespace, job.UID()} }

func read(e *store.Entry) *batchv1.Job { return workload.Read[batchv1.Job](e) }

func tracked(pod *store.Entry) bool {
	return slices.Contains(pod.Finalizers(), batchv1.JobTrackingFinalizer)
}

func managedElsewhere(job *batchv1.Job) bool {
	return job.Spec.ManagedBy != nil && *job.Spec.ManagedBy != batchv1.JobControllerName
}

// jobOf returns the Job that controls a Pod, or nil.
func jobOf(s *store.Snapshot, pod *store.Entry) *store.Entry {
	owner := workload.ControllerOf(pod)
	if owner.Kind != "Job" {
		return nil
	}
	if job := s.Get(storage.Key{Resource: workload.Jobs, Namespace: pod.Key.Namespace, Name: owner.Name}); job != nil && job.UID() == owner.UID {
		return job
	}
	return nil
}

// abandoned reports whether a Pod has the tracking finalizer, although no Job will count it.
func abandoned(s *store.Snapshot, pod *store.Entry) bool {
	if pod == nil || !tracked(pod) {
		return false
	}
	job := read(jobOf(s, pod))
	return job == nil || !managedElsewhere(job) && workload.JobEnd(job) != nil
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	c.open, c.backoffs = map[identity]map[string]*store.Entry{}, map[identity]backoff{}
	q.Follow(workload.Pods)
	c.pods.Reset(s, q)
	for pod := range s.Range(workload.Pods, "", storage.Key{}) {
		c.add(pod, true, q)
	}
}

func (c *controller) Observe(change store.Change, q *control.Queue) {
	c.pods.Observe(change, q)
	if control.KeyOf(change).Resource == workload.Pods {
		if change.Before != nil {
			c.remove(change.Before)
		}
		if change.After != nil {
			c.add(change.After, tracked(change.After), q)
		}
	} else if change.Before != nil && (change.After == nil || workload.JobEnd(read(change.After)) != nil) {
		delete(c.backoffs, identityOf(change.Before))
		for _, pod := range c.open[identityOf(change.Before)] {
			q.Add(pod.Key)
		}
	}
}

// add indexes a Pod. If it counts and has finished, it bears on its Job's backoff.
func (c *controller) add(e *store.Entry, counts bool, q *control.Queue) {
	if abandoned(q.Snapshot(), e) {
		q.Add(e.Key)
	}
	owner := workload.ControllerOf(e)
	if owner.Kind != "Job" {
		return
	}
	id, pod := identity{e.Key.Namespace, owner.UID}, workload.Pod(e)
	if tracked(e) || !workload.Finished(pod) {
		if c.open[id] == nil {
			c.open[id] = map[string]*store.Entry{}
		}
		c.open[id][e.Key.Name] = e
	}
	if counts && workload.Finished(pod) && jobOf(q.Snapshot(), e) != nil {
		c.backoffs[id] = c.backoffs[id].after(pod)
	}
}

func (c *controller) remove(pod *store.Entry) {
	id := identity{pod.Key.Namespace, workload.ControllerOf(pod).UID}
	delete(c.open[id], pod.Key.Name)
	if len(c.open[id]) == 0 {
		delete(c.open, id)
	}
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	e := s.Get(key)
	if key.Resource == workload.Pods {
		if !abandoned(s, e) {
			return nil
		}
		return c.DropFinalizer(e, batchv1.JobTrackingFinalizer)
	}
	q.Cancel(key)
	job := read(e)
	if job == nil || job.Spec.Parallelism == nil || managedElsewhere(job) || workload.JobEnd(job) != nil {
		return nil
	}
	if claim := c.pods.Claim(c.Actor, e); claim != nil {
		return claim
	}
	id := identityOf(e)
	p := newPlan(c.kubernetes, job, slices.SortedFunc(maps.Values(c.open[id]), (*store.Entry).Compare), c.backoffs[id], c.Source.Now())
	c.backoffs[id] = p.backoff
	c.PlanAt(q, key, p.clock.Next)
	return workload.InOrder(c.report(e, p), c.changePods(e, p))
}

// report returns the action that writes a plan's status and its Events, or nil if the Job has that status.
func (c *controller) report(e *store.Entry, p *plan) control.Action {
	if equality.Semantic.DeepEqual(p.status, &p.job.Status) {
		return nil
	}
	return workload.InOrder(c.SetStatus(e, p.status), c.Recording(e, p.events...))
}

// changePods returns the action that carries out the rest of a plan. A Pod that cannot be released does not hold up the making of others.
func (c *controller) changePods(e *store.Entry, p *plan) control.Action {
	if len(p.release)+len(p.stop)+len(p.surplus)+len(p.create) == 0 {
		return nil
	}
	var known []*store.Entry
	if len(p.create) > 0 {
		known = slices.Collect(c.pods.All(e.Key.Namespace, e.UID()))
	}
	return func(ctx context.Context) error {
		released := cmp.Or(control.Each(ctx, p.release, c.release)...)
		if released == nil {
			released = c.DeletePods(ctx, e, p.stop)
		}
		created := c.CreatePods(ctx, e, known, newPods(e, p.create))
		return cmp.Or(released, created, c.discard(ctx, e, p.surplus))
	}
}

// release removes the finalizer of a Pod that the Job's status accounts for, however the Pod has changed.
func (c *controller) release(ctx context.Context, pod *store.Entry) error {
	_, err := c.Client.Update(ctx, control.RefTo(pod.Key), func(object kind.Object) error {
		if meta := jsonx.Map(object, "metadata"); meta["uid"] == pod.UID() {
			meta["finalizers"] = slices.DeleteFunc(jsonx.List(meta, "finalizers"), func(item any) bool { return item == batchv1.JobTrackingFinalizer })
		}
		return nil
	})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// discard deletes Pods that are not to be counted. One that has changed since the plan stays, as it may have finished.
func (c *controller) discard(ctx context.Context, job *store.Entry, pods []*store.Entry) error {
	return cmp.Or(control.Each(ctx, pods, func(ctx context.Context, pod *store.Entry) error {
		if err := c.DropFinalizer(pod, batchv1.JobTrackingFinalizer)(ctx); err != nil {
			return err
		}
		return c.DeletePods(ctx, job, []*store.Entry{pod})
	})...)
}
