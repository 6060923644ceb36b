package job

import (
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

func TestAPodThatIsDeletedWithItsJobDoesNotEndIt(t *testing.T) {
	now := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	job := &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: &metav1.Time{Time: now}},
		Spec:       batchv1.JobSpec{Parallelism: new(int32(1)), Completions: new(int32(1)), BackoffLimit: new(int32(0))},
	}
	for _, phase := range []string{"Succeeded", "Failed"} {
		pod := store.NewEntry(storage.Key{Resource: workload.Pods, Namespace: "default", Name: "p"}, 2, []byte(`{"apiVersion":"v1","kind":"Pod",`+
			`"metadata":{"deletionTimestamp":"2000-01-01T00:00:00Z","finalizers":["`+batchv1.JobTrackingFinalizer+`"],"name":"p","uid":"1"},"status":{"phase":"`+phase+`"}}`))
		p := newPlan(release.Default(), job, []*store.Entry{pod}, backoff{}, now)
		if len(p.release) != 1 || p.succeeded+p.failed != 0 || len(p.status.Conditions) != 0 {
			t.Errorf("%s: %d Pods are released and %d counted, with the conditions %v; want one, none and none", phase, len(p.release), p.succeeded+p.failed, p.status.Conditions)
		}
	}
}
