package webhook

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/object/apply"
	"github.com/coracle-k8s/coracle/internal/object/patch"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

// A pass is the calls for one request.
type pass struct {
	*caller
	matcher   *match.Matcher
	redefault func(context.Context, map[string]any) error
	// changes counts those to the object. seen has, for each hook that may be called again, the count that it last saw.
	changes int
	seen    map[*hook]int
}

// mutate calls the webhooks in order. If one changes the object, the earlier plugins
// get a second round, and so does each IfNeeded webhook that has not seen every change.
func (c *caller) mutate(ctx context.Context, r *admit.Request) error {
	hooks, matcher, err := c.hooksFor(&r.Request)
	if len(hooks) == 0 {
		return err
	}
	p := pass{caller: c, matcher: matcher, redefault: r.Redefault, seen: map[*hook]int{}}
	for i, h := range hooks {
		if err := p.call(ctx, h, 0, i); err != nil {
			return err
		}
	}
	if p.changes == 0 {
		return nil
	}
	before := jsonx.CloneObject(r.Object)
	if err := r.Reinvoke(ctx); err != nil {
		return err
	}
	if !jsonx.Equal(before, r.Object) {
		p.changes++
	}
	for i, h := range hooks {
		if seen, called := p.seen[h]; called && seen < p.changes {
			if err := p.call(ctx, h, 1, i); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *pass) call(ctx context.Context, h *hook, round, position int) error {
	shown, err := h.show(ctx, p.matcher)
	if shown == nil {
		return err
	}
	r, place, before := p.matcher.Request, fmt.Sprintf("round_%d_index_%d", round, position), p.changes
	defer func() {
		if h.reinvoke {
			p.seen[h] = p.changes
		}
		annotate(r, "mutation.webhook.admission.k8s.io/"+place, h.audit(mutationNote{Mutated: new(p.changes > before)}))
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
	r, redefault := p.matcher.Request, p.redefault
	object, err := operations.Apply(shown.Object)
	if err != nil {
		return err
	}
	if shown.View != nil {
		redefault = shown.View.Redefault
	}
	if err := redefault(ctx, object); err != nil {
		return err
	}
	if jsonx.Equal(object, shown.Object) {
		return nil
	}
	p.changes++
	r.Warnings = append(r.Warnings, apply.AfterAdmission(object, jsonx.List(shown.Object, "metadata", "managedFields")))
	if err := p.matcher.Adopt(ctx, shown, object); err != nil || shown.View == nil {
		return err
	}
	return p.redefault(ctx, r.Object)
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
