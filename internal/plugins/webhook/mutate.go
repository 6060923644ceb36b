package webhook

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/object/patch"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

// A pass is the calls for one request.
type pass struct {
	*caller
	matcher *match.Matcher
	request *admit.Request
	// seen has, for each hook that may be called again, the request's count of changes after its call.
	seen map[*hook]int
}

// mutate calls the webhooks in order. In a second round it calls each IfNeeded webhook that has not seen every change.
func (c *caller) mutate(ctx context.Context, r *admit.Request) error {
	hooks, matcher, err := c.hooksFor(&r.Request)
	if len(hooks) == 0 {
		return err
	}
	p := pass{caller: c, matcher: matcher, request: r, seen: map[*hook]int{}}
	for i, h := range hooks {
		if err := p.call(ctx, h, 0, i); err != nil {
			return err
		}
	}
	r.Resume(func(ctx context.Context, r *admit.Request) error {
		for i, h := range hooks {
			if seen, called := p.seen[h]; called && seen < r.Changes() {
				if err := p.call(ctx, h, 1, i); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return nil
}

func (p *pass) call(ctx context.Context, h *hook, round, position int) error {
	shown, err := h.show(ctx, p.matcher)
	if shown == nil {
		return err
	}
	r, place, before := p.matcher.Request, fmt.Sprintf("round_%d_index_%d", round, position), p.request.Changes()
	defer func() {
		if h.reinvoke {
			p.seen[h] = p.request.Changes()
		}
		annotate(r, "mutation.webhook.admission.k8s.io/"+place, h.audit(mutationNote{Mutated: new(p.request.Changes() > before)}))
	}()
	answer, err := p.ask(ctx, h, shown)
	if err != nil {
		return p.failed(ctx, r, h, place, err)
	}
	if err := p.heed(r, h, answer); err != nil || len(answer.Patch) == 0 {
		return err
	}
	operations, err := patch.ParseOperations(answer.Patch)
	if err != nil {
		return p.failed(ctx, r, h, place, fmt.Errorf("received undecodable patch in webhook response: %w", err))
	}
	switch {
	case operations.Len() == 0:
		return nil
	case shown.Object == nil:
		err = fmt.Errorf("admission webhook %q attempted to modify the object, which is not supported for this operation", h.name)
	case *answer.PatchType != "JSONPatch":
		return p.failed(ctx, r, h, place, fmt.Errorf("unsupported patch type %q", *answer.PatchType))
	default:
		err = p.patch(ctx, shown, operations)
	}
	if err != nil {
		return p.reject(r, h, apierrors.NewInternalError(err), true)
	}
	annotate(r, "patch.webhook.admission.k8s.io/"+place, h.audit(mutationNote{Patch: answer.Patch, PatchType: "JSONPatch"}))
	return nil
}

func (p *pass) patch(ctx context.Context, shown *match.Shown, operations *patch.Operations) error {
	object, err := operations.Apply(shown.Object)
	if err != nil {
		return err
	}
	return shown.Adopt(ctx, p.request, object)
}

// A mutationNote is an audit annotation about one call of a hook.
type mutationNote struct {
	Configuration string          `json:"configuration"`
	Webhook       string          `json:"webhook"`
	Mutated       *bool           `json:"mutated,omitempty"`
	Patch         json.RawMessage `json:"patch,omitempty"`
	PatchType     string          `json:"patchType,omitempty"`
}

// audit completes a note about the hook, and returns its JSON.
func (h *hook) audit(note mutationNote) string {
	note.Configuration, note.Webhook = h.configuration, h.name
	text, _ := json.Marshal(note) // the patch has been parsed already
	return string(text)
}
