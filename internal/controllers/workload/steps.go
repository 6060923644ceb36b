package workload

import (
	"cmp"
	"context"
	"slices"

	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// InOrder returns the action that runs some actions one after another, until one fails.
// It leaves out those that are nil, and is nil if all are.
func InOrder(steps ...control.Action) control.Action {
	steps = slices.DeleteFunc(steps, func(step control.Action) bool { return step == nil })
	if len(steps) == 0 {
		return nil
	}
	return func(ctx context.Context) error {
		for _, step := range steps {
			if err := step(ctx); err != nil {
				return err
			}
		}
		return nil
	}
}

// Regardless is InOrder that goes on after a failure, and returns the first.
func Regardless(first, second control.Action) control.Action {
	if first == nil || second == nil {
		return InOrder(first, second)
	}
	return func(ctx context.Context) error { return cmp.Or(first(ctx), second(ctx)) }
}

// Recording returns the action that records some Events, or nil if there are none.
func (a Actor) Recording(about *store.Entry, events ...Event) control.Action {
	if len(events) == 0 {
		return nil
	}
	return func(ctx context.Context) error {
		for _, e := range events {
			a.Record(ctx, about, e)
		}
		return nil
	}
}
