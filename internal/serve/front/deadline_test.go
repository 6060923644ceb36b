package front

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"
)

// Whenever it is first asked or waited for, a deadlineContext has ended if and only if that of package context has.
func TestADeadlineContextIsAsOneWithATimer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for seed := range uint64(300) {
			random := rand.New(rand.NewPCG(seed, 0))
			parent, endParent := context.WithTimeout(t.Context(), time.Duration(2+random.IntN(10))*time.Second)
			got := &deadlineContext{Context: parent, deadline: time.Now().Add(5 * time.Second)}
			want, cancel := context.WithDeadline(parent, got.deadline)
			cancelled := false
			for range 12 {
				switch random.IntN(12) {
				case 0:
					cancelled = true
					endParent()
				case 1:
					cancelled = true
					got.cancel()
					cancel()
				case 2:
					child, release := context.WithCancel(got)
					if (child.Err() == nil) != (want.Err() == nil) {
						t.Fatalf("seed %d: a child has %v, want %v", seed, child.Err(), want.Err())
					}
					release()
				case 3, 4, 5, 6:
					time.Sleep(time.Second)
					synctest.Wait()
				default:
					deadline, _ := want.Deadline()
					twoReasons := cancelled && time.Until(deadline) <= 0
					if err := got.Err(); twoReasons && err == nil || !twoReasons && !errors.Is(err, want.Err()) {
						t.Fatalf("seed %d: Err = %v, want %v", seed, got.Err(), want.Err())
					}
				}
			}
			deadline, _ := got.Deadline()
			if wanted, _ := want.Deadline(); !deadline.Equal(wanted) {
				t.Fatalf("seed %d: Deadline = %v, want %v", seed, deadline, wanted)
			}
			<-got.Done()
			synctest.Wait()
			if want.Err() == nil {
				t.Fatalf("seed %d: it has ended early", seed)
			}
			cancel()
			endParent()
		}
	})
}
