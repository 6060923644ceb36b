package deployment

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/coracle-k8s/coracle/internal/state/store"
)

// sized returns a rolling Deployment whose sets have some replicas, all available. The last set is the current one.
func sized(desired, surge, unavailable int64, sizes ...int64) *rollout {
	r := &rollout{d: &appsv1.Deployment{}, desired: desired, surge: surge, unavailable: unavailable}
	r.d.Spec.Strategy.Type = appsv1.RollingUpdateDeploymentStrategyType
	for i, size := range sizes {
		s := &set{entry: &store.Entry{}, stored: &appsv1.ReplicaSet{}, replicas: size, annotations: map[string]string{}}
		s.stored.Status.AvailableReplicas = int32(size)
		s.raiseRevision(int64(i + 1))
		r.noteSize(s)
		r.old = append(r.old, s)
	}
	r.old, r.current = r.old[:len(sizes)-1], r.old[len(sizes)-1]
	return r
}

func TestARolloutKeepsItsLimitsAndEnds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		desired := 1 + random.Int64N(20)
		first, surge := random.Int64N(desired+1), random.Int64N(4)
		unavailable := min(desired, random.Int64N(4))
		if surge == 0 {
			unavailable = max(unavailable, 1)
		}
		r := sized(desired, surge, unavailable, first, desired-first, 0)
		for step := 0; r.current.available() < desired || sum(r.old, replicas) > 0; step++ {
			r.roll()
			total, available := sum(r.all(), replicas), sum(r.all(), (*set).available)
			if total > desired+surge || available < desired-unavailable || step > 1000 {
				t.Fatalf("%d +%d -%d has %d Pods at step %d, and %d are available", desired, surge, unavailable, total, step, available)
			}
			// Some more Pods become available. The old sets' statuses lag, and still count the Pods that are gone.
			r.current.stored.Status.AvailableReplicas += int32(random.Int64N(r.current.replicas - r.current.available() + 1))
		}
	}
}

func TestResizing(t *testing.T) {
	for _, tc := range []struct {
		name            string
		from, to, surge int64
		sizes           []int64
		want            string
	}{
		{"each set keeps its share", 10, 15, 3, []int64{8, 5}, "[11 7]"},
		{"the newest of equals takes what is left", 3, 4, 1, []int64{2, 2}, "[2 3]"},
		{"the oldest of equals gives what is missing", 3, 2, 1, []int64{2, 2}, "[1 2]"},
		{"none are left of none", 10, 0, 0, []int64{8, 2}, "[0 0]"},
		{"the only active set takes all, though it is old", 2, 5, 1, []int64{2, 0}, "[5 0]"},
		{"the largest size does not overflow", 2, math.MaxInt32 - 1, 0, []int64{1, 1}, "[1073741823 1073741823]"},
	} {
		r := sized(tc.from, tc.surge, 0, tc.sizes...)
		r.desired = tc.to
		r.resize()
		if got := fmt.Sprint([]int64{r.old[0].replicas, r.current.replicas}); got != tc.want || r.resized() {
			t.Errorf("%s: the sizes are %s, want %s; still to be resized: %t", tc.name, got, tc.want, r.resized())
		}
	}
}

func TestTheHistoryOfRevisionsIsBounded(t *testing.T) {
	s := &set{annotations: map[string]string{}}
	for revision := range int64(1000) {
		s.raiseRevision(revision + 1)
	}
	if history := s.annotations[historyKey]; len(history) > maxHistoryLength || !strings.HasSuffix(history, ",998,999") {
		t.Errorf("the history is %s", history)
	}
}
