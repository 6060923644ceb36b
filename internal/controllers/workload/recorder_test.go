package workload

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/record"
)

// The correlator of client-go is what the real controllers use.
func TestTheRecorderAgreesWithClientGo(t *testing.T) {
	for seed := range uint64(8) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			ours, theirs := newRecorder(), record.NewEventCorrelatorWithOptions(record.CorrelatorOptions{})
			for i := range 400 {
				if random.IntN(60) == 0 {
					time.Sleep(time.Duration(random.IntN(900))*time.Second + 137*time.Millisecond)
				}
				// Which message client-go forgets is left to chance, so a reason has few messages or never the same.
				e := Event{Warning: random.IntN(4) == 0, Reason: "Few", Message: fmt.Sprint(random.IntN(3))}
				if random.IntN(2) == 0 {
					e.Reason, e.Message = "Many", fmt.Sprint(i)
				}
				uid := fmt.Sprint(random.IntN(2))
				want, err := theirs.EventCorrelate(&corev1.Event{
					InvolvedObject: corev1.ObjectReference{UID: types.UID(uid)}, Type: fmt.Sprint(e.Warning), Reason: e.Reason, Message: e.Message, Count: 1,
				})
				if err != nil {
					t.Fatal(err)
				}
				got, written := ours.observe(subject{uid: uid, warning: e.Warning}, 1, e, time.Now())
				if written == want.Skip {
					t.Fatalf("seed %d, Event %d: written is %v, want the opposite", seed, i, written)
				}
				if written && (got.message != want.Event.Message || got.count != int64(want.Event.Count)) {
					t.Fatalf("seed %d, Event %d: got %q ×%d, want %q ×%d", seed, i, got.message, got.count, want.Event.Message, want.Event.Count)
				}
			}
		})
	}
}
