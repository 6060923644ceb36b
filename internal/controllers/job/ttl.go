package job

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A reaper deletes the Jobs that have been finished for their ttlSecondsAfterFinished.
type reaper struct{ workload.Actor }

func (*reaper) Reset(s *store.Snapshot, q *control.Queue) { q.AddAll(s, workload.Jobs) }

func (*reaper) Observe(change store.Change, q *control.Queue) { q.Add(control.KeyOf(change)) }

func (c *reaper) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	q.Cancel(key)
	e := s.Get(key)
	job := read(e)
	if job == nil || job.Spec.TTLSecondsAfterFinished == nil || e.Terminating() {
		return nil
	}
	end := workload.JobEnd(job)
	if end == nil || end.LastTransitionTime.IsZero() {
		return nil
	}
	if expires := end.LastTransitionTime.Add(time.Duration(*job.Spec.TTLSecondsAfterFinished) * time.Second); expires.After(c.Source.Now()) {
		c.PlanAt(q, key, expires)
		return nil
	}
	return c.Delete(e, metav1.DeletePropagationForeground)
}
