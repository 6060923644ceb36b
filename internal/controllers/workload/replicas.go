package workload

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/internal/state/tally"
	"github.com/coracle-k8s/coracle/storage"
)

// Replicas of a server run every controller at once, so two may plan the same step from the same state. Most steps
// name an object and its version, and succeed only once. Those here depend on how many Pods an owner has, so
// each write makes it a condition of its commit that no other plan has changed that number. The one that comes
// second loses the race and plans again. On storage that one process has to itself, there is no other plan.

// errOvertaken is the lost race of a plan that is out of date.
func errOvertaken(owner *store.Entry) error {
	return apierrors.NewConflict(schema.ParseGroupResource(owner.Key.Resource), owner.Key.Name, errors.New("it or its pods have changed since the controller judged them"))
}

// unlessOthersCreate returns a context in which Pods are made only while the owner is as it was, and has none but the known ones and those.
func (a Actor) unlessOthersCreate(ctx context.Context, owner *store.Entry, known []*store.Entry) context.Context {
	if a.Store.Exclusive() {
		return ctx
	}
	expected, others := nameSet(known), 0
	pods := tally.Tally[int]{
		Resource: Pods, Namespace: owner.Key.Namespace,
		Read: func(pod *store.Entry) (int, error) {
			if ControllerOf(pod).UID == owner.UID() && !expected[pod.Key.Name] {
				return 1, nil
			}
			return 0, nil
		},
		Count: func(n, sign int) { others += n * sign },
	}
	return a.Client.Provided(ctx, func(key storage.Key) error {
		if err := pods.Update(a.Store); err != nil {
			return err
		}
		if others > 0 || !unchanged(owner, a.Store.Snapshot()) {
			return errOvertaken(owner)
		}
		expected[key.Name] = true
		return nil
	})
}

// unlessOthersDelete returns a context in which Pods are deleted only while the owner is as it was, and keeps those that were not chosen.
func (a Actor) unlessOthersDelete(ctx context.Context, owner *store.Entry, active, chosen []*store.Entry) context.Context {
	if a.Store.Exclusive() {
		return ctx
	}
	going := nameSet(chosen)
	return a.Client.Provided(ctx, func(storage.Key) error {
		s := a.Store.Snapshot()
		lost := func(pod *store.Entry) bool {
			now := s.Get(pod.Key)
			return !going[pod.Key.Name] && (now == nil || now.Terminating())
		}
		if !unchanged(owner, s) || slices.ContainsFunc(active, lost) {
			return errOvertaken(owner)
		}
		return nil
	})
}

func nameSet(objects []*store.Entry) map[string]bool {
	names := make(map[string]bool, len(objects))
	for _, e := range objects {
		names[e.Key.Name] = true
	}
	return names
}
