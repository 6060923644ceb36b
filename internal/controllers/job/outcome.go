package job

import (
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
)

// condition returns the status's condition of a type if it is true, and else nil.
func (p *plan) condition(t batchv1.JobConditionType) *batchv1.JobCondition {
	for _, c := range p.status.Conditions {
		if c.Type == t && c.Status == corev1.ConditionTrue {
			return &c
		}
	}
	return nil
}

// set puts a condition in the status, in place of any of its type, and returns it.
func (p *plan) set(t batchv1.JobConditionType, status corev1.ConditionStatus, reason, message string) *batchv1.JobCondition {
	c := batchv1.JobCondition{Type: t, Status: status, Reason: reason, Message: message, LastProbeTime: p.now, LastTransitionTime: p.now}
	if i := slices.IndexFunc(p.status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == t }); i >= 0 {
		p.status.Conditions[i] = c
	} else {
		p.status.Conditions = append(p.status.Conditions, c)
	}
	return &c
}

// decided returns the condition that says how the Job will end, or nil. It cannot be taken back.
func (p *plan) decided() *batchv1.JobCondition {
	if met := p.condition(batchv1.JobSuccessCriteriaMet); met != nil {
		return met
	}
	return p.condition(batchv1.JobFailureTarget)
}

// followSuspension keeps the condition Suspended true to the spec. A Job that resumes starts anew, and so does its deadline.
func (p *plan) followSuspension() {
	switch was := p.condition(batchv1.JobSuspended) != nil; {
	case was == p.suspended() || p.job.DeletionTimestamp != nil || p.decided() != nil || p.completed():
	case was:
		p.set(batchv1.JobSuspended, corev1.ConditionFalse, "JobResumed", "Job resumed")
		p.events = append(p.events, workload.Event{Reason: "Resumed", Message: "Job resumed"})
		p.status.StartTime = &p.now
	default:
		p.set(batchv1.JobSuspended, corev1.ConditionTrue, "JobSuspended", "Job suspended")
		p.events = append(p.events, workload.Event{Reason: "Suspended", Message: "Job suspended"})
	}
}

// judge returns the condition that says how the Job will end, and sets it if it is new. It returns nil while that is open.
func (p *plan) judge() *batchv1.JobCondition {
	if outcome := p.decided(); outcome != nil {
		return outcome
	}
	if reason, message := p.failure(); reason != "" {
		return p.set(batchv1.JobFailureTarget, corev1.ConditionTrue, reason, message)
	}
	if rule := metRule(p.job.Spec.SuccessPolicy, p.completedIndexes, p.indexes); rule >= 0 {
		return p.set(batchv1.JobSuccessCriteriaMet, corev1.ConditionTrue, batchv1.JobReasonSuccessPolicy, fmt.Sprintf("Matched rules at index %d", rule))
	}
	if p.completed() {
		return p.set(batchv1.JobSuccessCriteriaMet, corev1.ConditionTrue, batchv1.JobReasonCompletionsReached, "Reached expected number of succeeded pods")
	}
	return nil
}

// completed reports whether enough Pods have succeeded, and none is at work. Without completions, one is enough.
func (p *plan) completed() bool {
	needed := 1
	if p.job.Spec.Completions != nil {
		needed = int(*p.job.Spec.Completions)
	}
	return p.succeeded >= needed && len(p.active) == 0
}

// failure returns why the Job fails, if it does.
func (p *plan) failure() (reason, message string) {
	spec := &p.job.Spec
	for _, m := range p.pods {
		if m.action == batchv1.PodFailurePolicyActionFailJob {
			return batchv1.JobReasonPodFailurePolicy, m.cause
		}
	}
	switch failedIndexes := p.failedIndexes.size(); {
	case spec.BackoffLimit != nil && (p.failed > int(*spec.BackoffLimit) || p.restarts() >= max(int(*spec.BackoffLimit), 1)):
		return batchv1.JobReasonBackoffLimitExceeded, "Job has reached the specified backoff limit"
	case spec.ActiveDeadlineSeconds != nil && !p.suspended() && p.clock.Reached(p.status.StartTime.Add(workload.Seconds(*spec.ActiveDeadlineSeconds))):
		return batchv1.JobReasonDeadlineExceeded, "Job was active longer than specified deadline"
	case spec.MaxFailedIndexes != nil && failedIndexes > int(*spec.MaxFailedIndexes):
		return batchv1.JobReasonMaxFailedIndexesExceeded, "Job has exceeded the specified maximal number of failed indexes"
	case failedIndexes > 0 && failedIndexes+p.succeeded >= p.indexes:
		return batchv1.JobReasonFailedIndexes, "Job has failed indexes"
	}
	return "", ""
}

// restarts returns how often the containers of unfinished Pods have been restarted, if that is how the Job retries.
func (p *plan) restarts() (n int) {
	if p.job.Spec.Template.Spec.RestartPolicy != corev1.RestartPolicyOnFailure {
		return 0
	}
	for _, m := range p.pods {
		if !workload.Finished(m.Pod) {
			for _, container := range slices.Concat(m.Status.InitContainerStatuses, m.Status.ContainerStatuses) {
				n += int(container.RestartCount)
			}
		}
	}
	return n
}

// finish stops the Pods of a Job that has an outcome. When all have ended and have been counted, the Job ends.
func (p *plan) finish(outcome *batchv1.JobCondition) {
	for _, m := range p.active {
		if !tracked(m.entry) {
			p.stop = append(p.stop, m.entry)
		}
	}
	if len(p.pods) > 0 {
		return
	}
	if outcome.Type == batchv1.JobFailureTarget {
		p.set(batchv1.JobFailed, corev1.ConditionTrue, outcome.Reason, outcome.Message)
		p.events = append(p.events, workload.Event{Warning: true, Reason: outcome.Reason, Message: outcome.Message})
		return
	}
	p.set(batchv1.JobComplete, corev1.ConditionTrue, outcome.Reason, outcome.Message)
	p.status.CompletionTime = &p.now
	if p.now.Before(p.status.StartTime) { // another replica's clock is ahead
		p.status.CompletionTime = p.status.StartTime
	}
	if completions := p.job.Spec.Completions; completions != nil && p.succeeded > int(*completions) {
		p.events = append(p.events, workload.Event{Warning: true, Reason: "TooManySucceededPods", Message: "Too many succeeded pods running after completion count reached"})
	}
	p.events = append(p.events, workload.Event{Reason: "Completed", Message: "Job completed"})
}
