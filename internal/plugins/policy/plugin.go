package policy

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// Part brings the policies and their bindings, and the plugin that puts them in force.
func Part(env *part.Env) part.Part {
	p := &plugin{store: env.Store, registry: env.Registry}
	validate := func(ctx context.Context, r *admit.Request) error { return p.validate(ctx, &r.Request) }
	return part.Part{Kinds: p.withAccessChecks(Kinds()), Plugins: []admit.Plugin{{Name: "ValidatingAdmissionPolicy", Validate: validate}}}
}

type plugin struct {
	store    *store.Store
	registry *registry.Registry
	index    atomic.Pointer[index]
}

// exempt reports whether no policy may see a request: one about policies, so
// that a broken one can be removed, or a review, on which authorization depends.
func exempt(r *admission.Request) bool {
	switch r.Resource.Group {
	case match.Group:
		return r.Resource.Resource == policyPlural || r.Resource.Resource == bindingPlural
	case "authentication.k8s.io", "authorization.k8s.io":
		return true
	}
	return false
}

func (p *plugin) validate(ctx context.Context, r *admission.Request) error {
	if exempt(r) {
		return nil
	}
	snapshot := p.store.Snapshot()
	x, err := p.current(snapshot)
	if err != nil || len(x.bound) == 0 {
		return err
	}
	m, v := &match.Matcher{Request: r, Snapshot: snapshot, Registry: p.registry}, &verdict{request: r}
	for _, b := range x.bound {
		if err := apply(ctx, m, b, v); err != nil && !b.lenient {
			v.deny(b.policy, nil, failure{message: "failed to configure policy: " + err.Error()})
		}
	}
	if err := ctx.Err(); err != nil {
		return fmt.Errorf("evaluating admission policies: %w", err) // a lenient policy that was cut short has not passed
	}
	return v.conclude()
}

// apply evaluates a policy for each of its bindings that matches.
func apply(ctx context.Context, m *match.Matcher, p bound, v *verdict) error {
	as, matches, err := m.Match(&p.criteria)
	if err != nil || !matches {
		return err
	}
	view, err := paramView(m, p.policy)
	if err != nil {
		return err
	}
	var in match.Input
	evaluate := func(b *binding) error {
		if _, matches, err := m.Match(&b.criteria); err != nil || !matches {
			return err
		}
		params, err := b.params.collect(ctx, m, view)
		if err == nil && in.Request == nil && len(params) > 0 {
			if in.Namespace, err = namespaceObject(m); err == nil {
				in.Request, err = m.Show(ctx, as)
			}
		}
		for i := 0; i < len(params) && err == nil; i++ {
			in.Params = params[i]
			v.record(p.policy, b, p.checks().run(ctx, in))
			err = ctx.Err()
		}
		return err
	}
	for _, b := range p.bindings {
		if err := evaluate(b); err != nil && !p.lenient {
			v.deny(p.policy, b, failure{message: "failed to configure binding: " + err.Error()})
		}
	}
	return nil
}
