package webhook

import (
	"context"
	"fmt"
	"sync"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

// validate calls the webhooks in parallel, waits for all, and returns the first refusal in their order.
func (c *caller) validate(ctx context.Context, r *admission.Request) (refusal error) {
	hooks, matcher, err := c.hooksFor(r)
	if len(hooks) == 0 {
		return err
	}
	type question struct {
		hook   *hook
		shown  *match.Shown
		answer *response
		err    error
	}
	var questions []*question
	for _, h := range hooks {
		shown, err := h.show(ctx, matcher)
		if err != nil {
			return err
		}
		if shown != nil {
			questions = append(questions, &question{hook: h, shown: shown})
		}
	}
	var wg sync.WaitGroup
	for _, q := range questions {
		wg.Go(func() { q.answer, q.err = c.ask(ctx, q.hook, q.shown) })
	}
	wg.Wait()
	for i, q := range questions {
		if q.err != nil {
			err = c.failed(ctx, r, q.hook, fmt.Sprintf("round_0_index_%d", i), q.err)
		} else {
			err = c.heed(r, q.hook, q.answer)
		}
		if refusal == nil {
			refusal = err
		}
	}
	return refusal
}
