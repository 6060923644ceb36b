// Package replicaset keeps the number of Pods that a ReplicaSet or a ReplicationController asks for.
package replicaset

import (
	"cmp"
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Part brings the controllers of both kinds.
func Part(r release.Release) part.Part {
	return part.Part{Controllers: []part.Controller{
		{Name: "replicaset", New: func(env control.Env) control.Controller {
			return &controller{
				Actor: workload.NewActor(env, workload.Account("replicaset-controller")), read: workload.Read[appsv1.ReplicaSet], countsTerminating: r.Since(35),
				pods: workload.Family{Kind: "ReplicaSet", Resource: workload.ReplicaSets, Children: workload.Pods, Selector: workload.SelectorOf},
			}
		}},
		{Name: "replicationcontroller", New: func(env control.Env) control.Controller {
			return &controller{
				Actor: workload.NewActor(env, workload.Account("replication-controller")), read: asReplicaSet,
				pods: workload.Family{Kind: "ReplicationController", Resource: workload.ReplicationControllers, Children: workload.Pods, Selector: workload.SelectorOf},
			}
		}},
	}}
}

type controller struct {
	workload.Actor
	read func(*store.Entry) *appsv1.ReplicaSet
	pods workload.Family
	// countsTerminating says that the status has the field terminatingReplicas.
	countsTerminating bool
	// censuses are those of the sets that have been planned since their spec last changed.
	censuses map[storage.Key]*census
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	c.censuses = map[storage.Key]*census{}
	c.pods.Reset(s, q)
}

func (c *controller) Observe(change store.Change, q *control.Queue) {
	c.pods.Observe(change, q)
	if control.KeyOf(change).Resource == workload.Pods {
		c.count(change.Before, -1)
		c.count(change.After, 1)
	}
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	e := s.Get(key)
	if e == nil {
		delete(c.censuses, key)
		q.Cancel(key)
		return nil
	}
	if claim := c.pods.Claim(c.Actor, e); claim != nil {
		return claim
	}
	set := c.read(e)
	if set.Spec.Replicas == nil {
		return nil
	}
	counts := c.censusOf(e, set)
	availability := workload.Availability{Now: c.Source.Now()}
	next := counts.status(set, &availability)
	if c.countsTerminating {
		next.TerminatingReplicas = new(counts.terminating)
	}
	defer func() { c.PlanAt(q, key, availability.Next) }()

	switch missing := int(*set.Spec.Replicas - next.Replicas); {
	case missing == 0 || e.Terminating():
		return c.report(e, next, nil)
	case missing < 0:
		known, surplus := c.surplus(s, e, min(-missing, workload.Burst))
		return c.scale(e, next, -missing, "FailedDelete", func(ctx context.Context) error { return c.DeleteSurplus(ctx, e, known, surplus) })
	case counts.growth.Stuck(&availability):
		return c.reportStuck(e, next, counts.growth)
	case counts.growth.Limit() != nil:
		return c.report(e, next, nil)
	default:
		// The census has checked the bounds, so only a server with other replicas needs the list. Making it for each burst is quadratic.
		var known []*store.Entry
		if !c.Store.Exclusive() {
			known = slices.Collect(c.pods.All(key.Namespace, e.UID()))
		}
		return c.scale(e, next, missing, "FailedCreate", func(ctx context.Context) error {
			pod := workload.NewPod(e, workload.Field(e, "spec", "template"))
			pods := make([]kind.Object, min(missing, workload.Burst))
			for i := range pods {
				pods[i] = jsonx.CloneObject(pod)
			}
			return c.CreatePods(ctx, e, known, pods)
		})
	}
}

// scale returns the action that makes or deletes some of the Pods that are missing or too many, and reports a failure.
func (c *controller) scale(e *store.Entry, next appsv1.ReplicaSetStatus, difference int, reason string, change control.Action) control.Action {
	return func(ctx context.Context) error {
		err := change(ctx)
		switch {
		case err != nil && !control.Refused(err):
			return err
		case err == nil && difference <= workload.Burst:
			return nil // The next plan follows at once, and writes a status that has these Pods.
		}
		var failure *appsv1.ReplicaSetCondition
		if err != nil {
			failure = c.failure(reason, err)
		}
		if report := c.report(e, next, failure); report != nil {
			err = cmp.Or(err, report(ctx))
		}
		return err
	}
}

// reportStuck says why a set gets no more Pods.
func (c *controller) reportStuck(e *store.Entry, next appsv1.ReplicaSetStatus, growth workload.Growth) control.Action {
	report := c.report(e, next, c.failure(workload.TooManyPods, growth.Limit()))
	if slices.ContainsFunc(c.read(e).Status.Conditions, isFailure) {
		return report
	}
	return workload.InOrder(report, c.Recording(e, growth.Warning()))
}

func (c *controller) failure(reason string, err error) *appsv1.ReplicaSetCondition {
	return &appsv1.ReplicaSetCondition{
		Type: appsv1.ReplicaSetReplicaFailure, Status: corev1.ConditionTrue, Reason: reason, Message: err.Error(), LastTransitionTime: c.Now(),
	}
}

func isFailure(c appsv1.ReplicaSetCondition) bool { return c.Type == appsv1.ReplicaSetReplicaFailure }

// report returns the action that writes a status, or nil if the set has it. The first of a series of failures is the one that shows.
func (c *controller) report(e *store.Entry, next appsv1.ReplicaSetStatus, failure *appsv1.ReplicaSetCondition) control.Action {
	if failure == nil {
		next.Conditions = slices.DeleteFunc(slices.Clone(next.Conditions), isFailure)
	} else if !slices.ContainsFunc(next.Conditions, isFailure) {
		next.Conditions = append(slices.Clone(next.Conditions), *failure)
	}
	if equality.Semantic.DeepEqual(next, c.read(e).Status) {
		return nil
	}
	return c.SetStatus(e, next)
}
