package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/object/patch"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

const (
	// maxCauses bounds the failures that one refusal lists.
	maxCauses = 100
	// maxObjectBytes is more than can be stored. It keeps a series of mutations from growing an object without end.
	maxObjectBytes = 8 << 20
)

type mutation struct {
	result     match.Result
	expression *match.Expression
}

// A round is the mutating policies' work on one request, in one round of the mutating phase.
type round struct {
	*admit.Request
	matcher *match.Matcher
	// failures refuse the request once all policies have run. The first gives the reason.
	failures []string
	reason   metav1.StatusReason
	// again are the invocations that have run, and are for a second round too.
	again []invocation
}

func (p *plugin) mutate(ctx context.Context, r *admit.Request) error {
	if r.Object == nil {
		return nil // a deletion
	}
	m, all, err := p.invocations(ctx, &r.Request)
	if m == nil {
		return err
	}
	first := &round{Request: r, matcher: m}
	r.Resume(func(ctx context.Context, r *admit.Request) error {
		// Every IfNeeded policy that still matches runs again, as one may have missed even its own change.
		var due []invocation
		for _, call := range first.again {
			_, matches, policyErr := m.Match(&call.criteria)
			_, bound, bindingErr := m.Match(&call.binding.criteria)
			if call.err = cmp.Or(policyErr, bindingErr); call.err != nil || matches && bound {
				due = append(due, call)
			}
		}
		second := &round{Request: r, matcher: m}
		return second.run(ctx, due)
	})
	return first.run(ctx, all)
}

func (r *round) run(ctx context.Context, all []invocation) error {
	for _, call := range all {
		if call.err != nil {
			r.fail(call, metav1.StatusReasonForbidden, call.err)
		} else if err := r.invoke(ctx, call); err != nil {
			return err
		}
	}
	if err := interrupted(ctx); err != nil || len(r.failures) == 0 {
		return err
	}
	err := refusal(&r.Request.Request, r.failures...)
	err.ErrStatus.Reason, err.ErrStatus.Message = r.reason, r.failures[0]
	return err
}

func (r *round) fail(call invocation, reason metav1.StatusReason, err error) {
	if call.lenient || len(r.failures) == maxCauses {
		return
	}
	if len(r.failures) == 0 {
		r.reason = reason
	}
	who := fmt.Sprintf("policy %q", call.name)
	if call.binding != nil {
		who = fmt.Sprintf("policy '%s' with binding '%s'", call.name, call.binding.name)
	}
	r.failures = append(r.failures, who+" denied request: "+err.Error())
}

// invoke runs a policy's mutations, each on the result of the last. It returns only what no failure policy can excuse.
func (r *round) invoke(ctx context.Context, call invocation) error {
	in, err := inputOf(ctx, r.matcher, call.as)
	if err != nil {
		return apierrors.NewInternalError(err)
	}
	in.Params = call.params
	checks := call.checks()
	applies, err := checks.applies(ctx, in)
	if err != nil {
		r.fail(call, metav1.StatusReasonInvalid, err)
	}
	if !applies {
		return nil
	}
	if call.reinvoke {
		r.again = append(r.again, call)
	}
	for _, m := range checks.mutations {
		step := r.overlay
		if m.result == match.Patch {
			step = r.patch
		}
		err := step(ctx, in.Request, checks.compiler.Evaluate(ctx, in, match.PolicyBudget), m.expression)
		if apierrors.IsInternalError(err) {
			return err
		} else if err != nil {
			r.fail(call, metav1.StatusReasonInvalid, err)
		}
		if len(jsonx.Append(nil, r.Object)) > maxObjectBytes {
			return apierrors.NewRequestEntityTooLargeError(fmt.Sprintf("policy %q has made the object larger than %d bytes", call.name, maxObjectBytes))
		}
		if err := interrupted(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *round) overlay(ctx context.Context, shown *match.Shown, e *match.Evaluation, x *match.Expression) error {
	config, err := e.Configuration(x)
	if err != nil {
		return err
	}
	if r.View.Resource.Stored == "" { // a Scale, or the like
		return fmt.Errorf("error applying patch: failed to convert patch object to typed object: no corresponding type for %v", shown.Kind)
	}
	view := cmp.Or(shown.View, r.View)
	config["apiVersion"], config["kind"] = view.APIVersion, view.Resource.Name
	object, err := view.Resource.Tracker().Overlay(view.Version, shown.Object, config)
	if err != nil {
		return fmt.Errorf("error applying patch: %w", err)
	}
	if err := r.convertible(shown); err != nil {
		return err
	}
	if err := shown.Adopt(ctx, r.Request, object); err != nil {
		return fmt.Errorf("unable to convert unstructured object to %v: %w", shown.Kind, err)
	}
	return nil
}

func (r *round) patch(ctx context.Context, shown *match.Shown, e *match.Evaluation, x *match.Expression) error {
	list, err := e.Patch(x)
	if err != nil {
		return err
	}
	operations, err := patch.OperationsOf(list)
	if err != nil {
		return err
	}
	object, err := operations.Apply(shown.Object)
	if errors.Is(err, patch.ErrTestFailed) {
		return nil
	} else if err != nil {
		return fmt.Errorf("JSON Patch: %w", err)
	}
	if err := r.convertible(shown); err != nil {
		return err
	}
	if err = r.checkFields(object); err == nil {
		err = shown.Adopt(ctx, r.Request, object)
	}
	if err != nil {
		return apierrors.NewInternalError(err)
	}
	return nil
}

// checkFields refuses what a built-in kind does not have.
func (r *round) checkFields(object map[string]any) error {
	if !r.View.Resource.Traits.RoundTrips {
		return nil
	}
	unknown, err := r.View.Form.Prune(object)
	if err != nil || len(unknown) == 0 {
		return err
	}
	return fmt.Errorf("strict decoding error: unknown field %q", unknown[0])
}

// convertible fails where the reference cannot take a mutated object back.
func (r *round) convertible(shown *match.Shown) error {
	resource := r.matcher.Registry.Find(r.matcher.Snapshot, r.Resource.Group, r.Resource.Resource)
	switch {
	case shown.View != nil && shown.View.Resource.Traits.FixedSchema:
		return fmt.Errorf("converting (%s.%s) to (%s.%s): unknown conversion", shown.Kind.Version, shown.Kind.Kind, r.Kind.Version, r.Kind.Kind)
	case r.Subresource == "scale" && resource != nil && resource.Traits.ExtensionRoutes:
		return fmt.Errorf("request to convert CR to an invalid group/version: %s", r.Kind.GroupVersion())
	}
	return nil
}
