package job

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
)

// The delay before a failed Pod is replaced doubles with each failure. It is at its longest after mostFailures.
const (
	firstDelay   = 10 * time.Second
	longestDelay = 10 * time.Minute
	mostFailures = 7
)

func delayAfter(failures int) time.Duration {
	return min(firstDelay<<(min(max(failures, 1), mostFailures)-1), longestDelay)
}

// A backoff has a Job's latest failures since its last success. A restart rebuilds it from the Pods that are left.
type backoff struct {
	lastSuccess time.Time
	failures    map[types.UID]time.Time
}

// after returns the backoff with a Pod that has succeeded or counts as failed. It may be told of a Pod again.
func (b backoff) after(pod *corev1.Pod) backoff {
	at := finishTime(pod)
	switch {
	case at.Before(b.lastSuccess):
	case pod.Status.Phase == corev1.PodSucceeded:
		b.lastSuccess = at
		maps.DeleteFunc(b.failures, func(_ types.UID, failed time.Time) bool { return !failed.After(at) })
	case b.failures == nil:
		b.failures = map[types.UID]time.Time{pod.UID: at}
	default:
		b.failures[pod.UID] = at
		if len(b.failures) > mostFailures {
			delete(b.failures, slices.MinFunc(slices.Collect(maps.Keys(b.failures)), func(x, y types.UID) int { return b.failures[x].Compare(b.failures[y]) }))
		}
	}
	return b
}

// ends returns the time from which the Job may have new Pods.
func (b backoff) ends() time.Time {
	if len(b.failures) == 0 {
		return time.Time{}
	}
	return slices.MaxFunc(slices.Collect(maps.Values(b.failures)), time.Time.Compare).Add(delayAfter(len(b.failures)))
}

// finishTime returns when a Pod's last container ended or, if that is not known, the best substitute.
func finishTime(pod *corev1.Pod) time.Time {
	var last time.Time
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if ended := container.State.Terminated; ended != nil && ended.FinishedAt.After(last) {
			last = ended.FinishedAt.Time
		}
	}
	switch ready := workload.PodCondition(pod, corev1.PodReady); {
	case !last.IsZero() && workload.Finished(pod):
		return last
	case pod.DeletionTimestamp != nil:
		return deletedAt(pod)
	case ready != nil && ready.Status == corev1.ConditionFalse && !ready.LastTransitionTime.IsZero():
		return ready.LastTransitionTime.Time
	}
	return pod.CreationTimestamp.Time
}

// deletedAt returns when the deletion of a terminating Pod was asked for.
func deletedAt(pod *corev1.Pod) time.Time {
	if pod.DeletionGracePeriodSeconds == nil {
		return pod.DeletionTimestamp.Time
	}
	return pod.DeletionTimestamp.Add(-workload.Seconds(*pod.DeletionGracePeriodSeconds))
}
