package admit

import (
	"context"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// rounds is the state of the mutating phase. If a policy or a webhook changes the object, the plugins are
// asked a second time. A webhook that allows it is asked again only if it has missed a change.
type rounds struct {
	changes int
	current int          // the place in the chain of the plugin that is being asked
	resumed map[int]Step // by place
}

// Changed counts a change to the object, and so brings about a second round.
func (r *Request) Changed() { r.rounds.changes++ }

// Changes is a count that rises whenever the object is changed, from the first call of [Request.Changed] on.
func (r *Request) Changes() int { return r.rounds.changes }

// Resume gives the step that takes the place of the calling plugin's Mutate in a second round.
func (r *Request) Resume(step Step) {
	if r.rounds.resumed == nil {
		r.rounds.resumed = map[int]Step{}
	}
	r.rounds.resumed[r.rounds.current] = step
}

// Mutate runs the mutating phase. Resource is the request's, such as "deployments.apps".
func (c Chain) Mutate(ctx context.Context, resource string, r *Request) error {
	r.Phase, r.rounds = admission.Mutating, rounds{}
	for i := range c {
		if p := &c[i]; p.Mutate != nil && p.handles(resource) {
			r.rounds.current = i
			if err := p.Mutate(ctx, r); err != nil {
				return refusal(r, err)
			}
		}
	}
	if r.Changes() == 0 {
		return nil
	}
	return c.mutateAgain(ctx, resource, r)
}

func (c Chain) mutateAgain(ctx context.Context, resource string, r *Request) error {
	before := jsonx.CloneObject(r.Object) // the other plugins do not report their changes
	for i := range c {
		step := c[i].Mutate
		if step == nil || !c[i].handles(resource) {
			continue
		}
		r.rounds.current = i
		if resumed := r.rounds.resumed[i]; resumed != nil {
			if !jsonx.Equal(before, r.Object) {
				r.Changed()
			}
			step = resumed
		}
		if err := step(ctx, r); err != nil {
			return refusal(r, err)
		}
	}
	return nil
}
