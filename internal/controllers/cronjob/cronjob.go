// Package cronjob starts Jobs on a schedule, and deletes the old ones.
//
// A Job's name follows from its scheduled minute, so a restart or a second replica cannot start it twice.
package cronjob

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Part brings the controller.
func Part() part.Part {
	return part.Part{Controllers: []part.Controller{{Name: "cronjob", Resource: workload.CronJobs, New: func(env control.Env) control.Controller {
		return &controller{
			Actor: workload.NewActor(env, workload.Account("cronjob-controller")),
			jobs:  workload.Family{Kind: "CronJob", Resource: workload.CronJobs, Children: workload.Jobs},
		}
	}}}}
}

type controller struct {
	workload.Actor
	jobs workload.Family
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	q.Follow(workload.Jobs)
	c.jobs.Reset(s, q)
}

func (c *controller) Observe(change store.Change, q *control.Queue) { c.jobs.Observe(change, q) }

func readJob(e *store.Entry) *batchv1.Job { return workload.Read[batchv1.Job](e) }

func jobKey(cronJob *store.Entry, name string) storage.Key {
	return storage.Key{Resource: workload.Jobs, Namespace: cronJob.Key.Namespace, Name: name}
}

func jobName(cronJob *store.Entry, scheduled time.Time) string {
	return fmt.Sprintf("%s-%d", cronJob.Key.Name, scheduled.Unix()/60)
}

// Plan first makes the status true to the Jobs. Only then does it start or delete any, so that the status loses nothing.
func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	q.Cancel(key)
	e := s.Get(key)
	if e == nil {
		return nil
	}
	cronJob, jobs := workload.Read[batchv1.CronJob](e), c.jobs.Of(e)
	var found starts
	var problem *workload.Event
	if !e.Terminating() && (cronJob.Spec.Suspend == nil || !*cronJob.Spec.Suspend) {
		found, problem = startsOf(cronJob, c.Source.Now())
		c.PlanAt(q, key, found.next)
	}
	old := pastLimits(cronJob, jobs)
	next, events := observedStatus(s, e, jobs, old, found.due)
	if !equality.Semantic.DeepEqual(next, &cronJob.Status) {
		return workload.InOrder(c.SetStatus(e, next), c.Recording(e, events...))
	}
	if problem != nil {
		events = append(events, *problem)
	}
	if found.tooMany {
		events = append(events, workload.Warning("TooManyMissedTimes", "too many missed start times. Set or decrease .spec.startingDeadlineSeconds or check clock skew"))
	}
	var start control.Action
	switch {
	case found.due.IsZero() || s.Get(jobKey(e, jobName(e, found.due))) != nil: // Another's Job has the name.
	case cronJob.Spec.ConcurrencyPolicy == batchv1.ForbidConcurrent && len(next.Active) > 0:
		events = append(events, workload.Event{Reason: "JobAlreadyActive", Message: "Not starting job because prior execution is running and concurrency policy is Forbid"})
	default:
		start = func(ctx context.Context) error { return c.start(ctx, e, found.due) }
	}
	return workload.InOrder(c.Recording(e, events...), workload.Regardless(start, c.deleting(e, old)))
}

// observedStatus returns the status that a CronJob's Jobs give it, and the Events that explain it.
func observedStatus(s *store.Snapshot, e *store.Entry, jobs, old []*store.Entry, due time.Time) (next *batchv1.CronJobStatus, events []workload.Event) {
	next = workload.Read[batchv1.CronJob](e).Status.DeepCopy()
	active := map[types.UID]bool{}
	next.Active = slices.DeleteFunc(next.Active, func(ref corev1.ObjectReference) bool {
		job := s.Get(jobKey(e, ref.Name))
		// As in a real cluster, a Job that leaves the history as soon as it has finished is said to be missing.
		if job == nil || job.UID() != string(ref.UID) || slices.Contains(old, job) {
			events = append(events, workload.Event{Reason: "MissingJob", Message: "Active job went missing: " + ref.Name})
			return true
		}
		end := workload.JobEnd(readJob(job))
		if end != nil {
			events = append(events, workload.Event{Reason: "SawCompletedJob", Message: fmt.Sprintf("Saw completed job: %s, condition: %s", ref.Name, end.Type)})
		}
		active[ref.UID] = true
		return end != nil
	})
	for _, entry := range jobs {
		job := readJob(entry)
		end, isDue := workload.JobEnd(job), !due.IsZero() && job.Name == jobName(e, due)
		if isDue { // It was started, but the status does not say so yet.
			next.LastScheduleTime = new(metav1.NewTime(due))
		}
		switch done := job.Status.CompletionTime; {
		case end != nil:
			if end.Type == batchv1.JobComplete && done != nil && (next.LastSuccessfulTime == nil || next.LastSuccessfulTime.Before(done)) {
				next.LastSuccessfulTime = done
			}
		case active[job.UID] || entry.Terminating():
		case isDue:
			next.Active = append(next.Active, corev1.ObjectReference{
				APIVersion: "batch/v1", Kind: "Job", Namespace: job.Namespace, Name: job.Name, UID: job.UID, ResourceVersion: strconv.FormatInt(entry.Revision, 10),
			})
		default:
			events = append(events, workload.Warning("UnexpectedJob", "Saw a job that the controller did not create or forgot: %s", job.Name))
		}
	}
	return next, events
}

// pastLimits returns the finished Jobs that the history has no room for, which are those that started first.
func pastLimits(cronJob *batchv1.CronJob, jobs []*store.Entry) (old []*store.Entry) {
	beyond := func(outcome batchv1.JobConditionType, limit *int32) []*store.Entry {
		ended := slices.DeleteFunc(slices.Clone(jobs), func(job *store.Entry) bool {
			end := workload.JobEnd(readJob(job))
			return end == nil || end.Type != outcome || job.Terminating()
		})
		if limit == nil || len(ended) <= int(*limit) {
			return nil
		}
		started := func(e *store.Entry) time.Time {
			return cmp.Or(readJob(e).Status.StartTime, &readJob(e).CreationTimestamp).Time
		}
		slices.SortStableFunc(ended, func(a, b *store.Entry) int { return started(a).Compare(started(b)) })
		return ended[:len(ended)-max(int(*limit), 0)]
	}
	return append(beyond(batchv1.JobComplete, cronJob.Spec.SuccessfulJobsHistoryLimit), beyond(batchv1.JobFailed, cronJob.Spec.FailedJobsHistoryLimit)...)
}

// start makes the Job for a scheduled time, after deleting those that it replaces.
func (c *controller) start(ctx context.Context, e *store.Entry, scheduled time.Time) error {
	// Another replica may have started this Job, and deleted it again, since the plan.
	s, err := c.Store.Sync(ctx)
	if err != nil {
		return err
	}
	if current := s.Get(e.Key); current == nil || current.Revision != e.Revision {
		return storage.ErrConflict
	}
	if cronJob := workload.Read[batchv1.CronJob](e); cronJob.Spec.ConcurrencyPolicy == batchv1.ReplaceConcurrent && len(cronJob.Status.Active) > 0 {
		for _, ref := range cronJob.Status.Active {
			if err := c.deleteJob(ctx, e, ref.Name, ref.UID); err != nil {
				return err
			}
		}
		next := cronJob.Status
		next.Active = nil
		return c.SetStatus(e, &next)(ctx) // The next plan follows at once, and makes the Job.
	}
	template := workload.Field(e, "spec", "jobTemplate")
	meta := kind.Object{
		"name": jobName(e, scheduled), "ownerReferences": []any{workload.JSON(workload.ControllerRef(e))},
		"labels": jsonx.Get(template, "metadata", "labels"), "annotations": jsonx.Get(template, "metadata", "annotations"),
	}
	jsonx.Set(meta, scheduled.Format(time.RFC3339), "annotations", batchv1.CronJobScheduledTimestampAnnotation)
	job, err := c.Client.Create(ctx, control.RefTo(jobKey(e, "")), kind.Object{"metadata": meta, "spec": template["spec"]})
	if err != nil {
		return c.RecordOutcome(ctx, e, err, workload.Event{}, workload.Warning("FailedCreate", "Error creating job"))
	}
	err = c.noteStart(ctx, e, jsonx.Map(job, "metadata"), scheduled)
	c.Record(ctx, e, workload.Event{Reason: "SuccessfulCreate", Message: "Created job " + jobName(e, scheduled)})
	return err
}

// noteStart puts a new Job in a CronJob's status, however the CronJob has changed. Left
// to the next plan, a Job that is deleted as soon as it has finished would be started again.
func (c *controller) noteStart(ctx context.Context, e *store.Entry, job kind.Object, scheduled time.Time) error {
	ref := control.RefTo(e.Key)
	ref.Subresource = "status"
	_, err := c.Client.Update(ctx, ref, func(object kind.Object) error {
		at, state := source.Timestamp(scheduled), jsonx.Ensure(object, "status")
		if jsonx.String(object, "metadata", "uid") == e.UID() && jsonx.String(state, "lastScheduleTime") < at {
			state["lastScheduleTime"], state["active"] = at, append(jsonx.List(state, "active"), kind.Object{
				"apiVersion": "batch/v1", "kind": "Job", "namespace": job["namespace"], "name": job["name"], "uid": job["uid"], "resourceVersion": job["resourceVersion"],
			})
		}
		return nil
	})
	return err
}

// deleting returns the action that deletes some of a CronJob's Jobs, or nil if there are none.
func (c *controller) deleting(e *store.Entry, jobs []*store.Entry) control.Action {
	if len(jobs) == 0 {
		return nil
	}
	return func(ctx context.Context) error {
		return cmp.Or(control.Each(ctx, jobs, func(ctx context.Context, job *store.Entry) error {
			return c.deleteJob(ctx, e, job.Key.Name, types.UID(job.UID()))
		})...)
	}
}

func (c *controller) deleteJob(ctx context.Context, e *store.Entry, name string, uid types.UID) error {
	err := c.DeleteByUID(ctx, jobKey(e, name), uid, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
	return c.RecordOutcome(ctx, e, err, workload.Event{Reason: "SuccessfulDelete", Message: "Deleted job " + name}, workload.Warning("FailedDelete", "Deleted job"))
}
