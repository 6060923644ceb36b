package job

import (
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// lastWord is how long a deleted Pod has to reach its last phase before it counts as failed. The real controller
// looks a second after a Pod's change. The quarter is added because the time of a deletion is in whole seconds.
const lastWord = 1250 * time.Millisecond

// A plan is the next step of one Job: a status, and then what is done to its Pods.
type plan struct {
	job     *batchv1.Job
	pods    []*member
	active  []*member
	backoff backoff
	// clock knows the time, and when the Job is to be planned again.
	clock workload.Availability
	now   metav1.Time
	// indexes is the Job's completions if it is indexed, and else 0.
	indexes int

	// succeeded and failed include the Pods that have yet to be counted in the status.
	succeeded, failed               int
	completedIndexes, failedIndexes indexSet
	// held has, for each index that will be tried again, the failed Pod whose counts go to the next. It keeps its finalizer until then.
	held map[int]*member

	status *batchv1.JobStatus
	events []workload.Event
	// release are the Pods that lose their finalizer, and stop those that are then deleted because the Job ends.
	release, stop []*store.Entry
	// surplus are the Pods that are deleted without being counted.
	surplus []*store.Entry
	create  []attempt
}

// A member is one of the Job's open Pods.
type member struct {
	*corev1.Pod
	attempt
	entry *store.Entry
	// listed says that it is among the status's uncounted Pods.
	listed bool
	// A terminating Pod either counts as failed, or is awaited: it is not replaced before it has finished.
	failed, awaited bool
	// dropped says that it is being deleted with its Job, so that its end counts for nothing. The real controller releases such
	// a Pod while it still runs, but a simulated Pod may end before this controller has seen the Job's deletion.
	dropped bool
	// action and cause are what the podFailurePolicy says of a failed Pod.
	action batchv1.PodFailurePolicyAction
	cause  string
}

func (m *member) succeeded() bool { return m.Status.Phase == corev1.PodSucceeded && !m.dropped }

// unaccounted reports whether the Pod's end has yet to enter the status.
func (m *member) unaccounted() bool { return tracked(m.entry) && !m.listed }

func newPlan(r release.Release, job *batchv1.Job, pods []*store.Entry, b backoff, now time.Time) *plan {
	p := &plan{job: job, backoff: b, clock: workload.Availability{Now: now}, now: metav1.NewTime(now).Rfc3339Copy(), status: job.Status.DeepCopy()}
	if p.indexed() {
		p.indexes = int(*job.Spec.Completions)
	}
	p.survey(pods)
	p.tally()
	if p.status.StartTime == nil && !p.suspended() {
		p.status.StartTime = &p.now
	}
	p.followSuspension()
	if r.Since(36) && p.suspended() && p.condition(batchv1.JobSuspended) != nil && p.decided() == nil && !p.completed() {
		p.status.StartTime = nil
	}
	outcome := p.judge()
	p.account(outcome)
	switch {
	case outcome != nil:
		p.finish(outcome)
	case job.DeletionTimestamp == nil:
		p.scale()
	}
	return p
}

func (p *plan) indexed() bool {
	mode := p.job.Spec.CompletionMode
	return mode != nil && *mode == batchv1.IndexedCompletion && p.job.Spec.Completions != nil
}

func (p *plan) suspended() bool { return p.job.Spec.Suspend != nil && *p.job.Spec.Suspend }

// survey reads the Pods, and counts those in the status's list that have lost their finalizer.
func (p *plan) survey(pods []*store.Entry) {
	if p.status.UncountedTerminatedPods == nil {
		p.status.UncountedTerminatedPods = &batchv1.UncountedTerminatedPods{}
	}
	uncounted, spec := p.status.UncountedTerminatedPods, &p.job.Spec
	listed, stillTracked := sets.New(slices.Concat(uncounted.Succeeded, uncounted.Failed)...), sets.New[types.UID]()
	awaitsEnd := spec.PodFailurePolicy != nil || spec.PodReplacementPolicy != nil && *spec.PodReplacementPolicy == batchv1.Failed
	var ready, terminating int32
	for _, e := range pods {
		pod := workload.Pod(e)
		m := &member{Pod: pod, attempt: attemptOf(pod, p.indexes), entry: e, listed: listed.Has(pod.UID), failed: pod.Status.Phase == corev1.PodFailed}
		p.pods = append(p.pods, m)
		if workload.Active(pod) {
			p.active = append(p.active, m)
			if workload.Ready(pod) {
				ready++
			}
		} else if !workload.Finished(pod) {
			terminating++
			m.awaited = awaitsEnd || m.unaccounted() && !p.clock.Reached(deletedAt(pod).Add(lastWord))
			m.failed = !m.awaited
		}
		if p.job.DeletionTimestamp != nil && pod.DeletionTimestamp != nil {
			m.dropped, m.failed = true, false
		}
		if m.failed {
			m.action, m.cause = failureAction(spec.PodFailurePolicy, pod)
		}
		if tracked(e) {
			stillTracked.Insert(pod.UID)
		}
	}
	p.status.Active, p.status.Ready, p.status.Terminating = int32(len(p.active)), &ready, &terminating

	count := func(list *[]types.UID, counter *int32) {
		before := len(*list)
		*list = slices.DeleteFunc(*list, func(uid types.UID) bool { return !stillTracked.Has(uid) })
		*counter += int32(before - len(*list))
	}
	count(&uncounted.Succeeded, &p.status.Succeeded)
	count(&uncounted.Failed, &p.status.Failed)
}

// counts reports whether a Pod's failure adds to the Job's.
func (p *plan) counts(m *member) bool {
	return m.action != batchv1.PodFailurePolicyActionIgnore && (m.index != noIndex || !p.indexed())
}

// tally works out how many Pods, or which indexes, have succeeded and failed.
func (p *plan) tally() {
	uncounted := p.status.UncountedTerminatedPods
	p.succeeded, p.failed = int(p.status.Succeeded)+len(uncounted.Succeeded), int(p.status.Failed)+len(uncounted.Failed)
	var completed []interval
	for _, m := range p.pods {
		switch {
		case !m.unaccounted():
		case m.succeeded() && m.index != noIndex:
			completed = append(completed, interval{m.index, m.index})
		case m.succeeded():
			p.succeeded++
		case m.failed:
			p.backoff = p.backoff.after(m.Pod)
			if p.counts(m) {
				p.failed++
			}
		}
	}
	if !p.indexed() {
		return
	}
	if p.status.FailedIndexes != nil {
		p.failedIndexes = parseIndexes(*p.status.FailedIndexes, p.indexes)
	}
	completed = slices.DeleteFunc(completed, func(in interval) bool { return p.failedIndexes.has(in.first) })
	p.completedIndexes = parseIndexes(p.status.CompletedIndexes, p.indexes).with(completed)
	p.succeeded = p.completedIndexes.size()
	p.status.Succeeded, p.status.CompletedIndexes = int32(p.succeeded), p.completedIndexes.String()
	if limit := p.job.Spec.BackoffLimitPerIndex; limit != nil {
		p.tallyFailedIndexes(int(*limit))
	}
}

// tallyFailedIndexes gives up the indexes that are past their limit, and holds the last failure of each other that has no active Pod.
func (p *plan) tallyFailedIndexes(limit int) {
	var failed []interval
	p.held = map[int]*member{}
	for _, m := range p.pods {
		if !m.failed || !m.unaccounted() || m.index == noIndex || p.completedIndexes.has(m.index) {
			continue
		}
		if m.action == batchv1.PodFailurePolicyActionFailIndex || p.counts(m) && m.failures >= limit {
			failed = append(failed, interval{m.index, m.index})
		}
		if other := p.held[m.index]; other == nil || m.failures+m.ignored > other.failures+other.ignored {
			p.held[m.index] = m
		}
	}
	p.failedIndexes = p.failedIndexes.with(failed)
	p.status.FailedIndexes = new(p.failedIndexes.String())
	for _, m := range p.pods {
		if workload.Active(m.Pod) || p.failedIndexes.has(m.index) {
			delete(p.held, m.index)
		}
	}
}

// account lists the Pods that have ended, and releases them. Once a Job has an outcome or is
// deleted, it releases the others too. Those count as failed if the Job has failed.
func (p *plan) account(outcome *batchv1.JobCondition) {
	uncounted := p.status.UncountedTerminatedPods
	for _, m := range p.pods {
		ended := m.listed || m.succeeded() || m.failed && p.held[m.index] != m
		if !tracked(m.entry) || !ended && outcome == nil && p.job.DeletionTimestamp == nil {
			continue
		}
		switch {
		case m.listed:
		case len(uncounted.Succeeded)+len(uncounted.Failed) >= workload.Burst:
			continue // The status must stay small. The next plan takes more.
		case m.succeeded():
			if !p.indexed() {
				uncounted.Succeeded = append(uncounted.Succeeded, m.UID)
			}
		case p.counts(m) && (m.failed || outcome != nil && outcome.Type == batchv1.JobFailureTarget):
			uncounted.Failed = append(uncounted.Failed, m.UID)
		}
		p.release = append(p.release, m.entry)
		if outcome != nil && workload.Active(m.Pod) {
			p.stop = append(p.stop, m.entry)
		}
	}
}
