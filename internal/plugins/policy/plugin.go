package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// Part brings the policies and their bindings, and the plugins that put them in force.
func Part(env *part.Env) part.Part {
	v := &plugin{family: validating(), release: env.Release, store: env.Store, registry: env.Registry}
	m := &plugin{family: mutating(), release: env.Release, store: env.Store, registry: env.Registry}
	return part.Part{
		Kinds:   append(v.withAccessChecks(validatingKinds()), m.withAccessChecks(mutatingKinds())...),
		Plugins: []admit.Plugin{{Name: v.kind, Validate: v.validate}, {Name: m.kind, Mutate: m.mutate}},
	}
}

// A plugin puts the policies of one family in force.
type plugin struct {
	family
	release  release.Release
	store    *store.Store
	registry *registry.Registry
	index    atomic.Pointer[index]
}

// exempt reports whether no policy may see a request: one about policies, so
// that a broken one can be removed, or a review, on which authorization depends.
func exempt(r *admission.Request) bool {
	if r.Resource.Group != match.Group {
		return match.IsReview(r)
	}
	v, m := validating(), mutating()
	return slices.Contains([]string{v.plural, v.bindingPlural, m.plural, m.bindingPlural}, r.Resource.Resource)
}

// An invocation is a policy with one of its bindings and one of its parameters.
type invocation struct {
	*policy
	binding *binding // nil if the policy itself is at fault
	as      schema.GroupVersionResource
	params  map[string]any
	// err says why the policy cannot be evaluated.
	err error
}

// invocations returns those that match a request, in the order of the policies' and the bindings' names.
func (p *plugin) invocations(ctx context.Context, r *admission.Request) (m *match.Matcher, all []invocation, err error) {
	snapshot := p.store.Snapshot()
	x, err := p.current(snapshot)
	if err != nil || len(x.bound) == 0 || exempt(r) {
		return nil, nil, err
	}
	m = &match.Matcher{Request: r, Snapshot: snapshot, Registry: p.registry}
	for _, b := range x.bound {
		all = append(all, b.invocations(ctx, m)...)
	}
	return m, all, nil
}

func (p bound) invocations(ctx context.Context, m *match.Matcher) (all []invocation) {
	var view *registry.View
	as, matches, err := m.Match(&p.criteria)
	if matches {
		view, err = paramView(m, p.policy)
	}
	if err != nil {
		return []invocation{{policy: p.policy, err: fmt.Errorf("failed to configure policy: %w", err)}}
	} else if !matches {
		return nil
	}
	for _, b := range p.bindings {
		var params []map[string]any
		_, matches, err := m.Match(&b.criteria)
		if matches {
			params, err = b.params.collect(ctx, m, view)
		}
		if err != nil {
			all = append(all, invocation{policy: p.policy, binding: b, err: bindingError(err)})
		}
		for _, one := range params {
			all = append(all, invocation{policy: p.policy, binding: b, as: as, params: one})
		}
	}
	return all
}

func bindingError(err error) error { return fmt.Errorf("failed to configure binding: %w", err) }

// inputOf returns what expressions see of a request as a resource, but for the parameters.
func inputOf(ctx context.Context, m *match.Matcher, as schema.GroupVersionResource) (in match.Input, err error) {
	if in.Namespace, err = namespaceObject(m); err == nil {
		in.Request, err = m.Show(ctx, as)
	}
	return in, err
}

// interrupted returns an error if the request has ended: a lenient policy that was cut short has not passed.
func interrupted(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return fmt.Errorf("evaluating admission policies: %w", err)
	}
	return nil
}

// refusal returns a 403 that has each of the messages as a cause.
func refusal(r *admission.Request, messages ...string) *apierrors.StatusError {
	name := cmp.Or(r.Name, jsonx.String(r.Object, "metadata", "name"), jsonx.String(r.Object, "metadata", "generateName"), "Unknown")
	err := apierrors.NewForbidden(r.Resource.GroupResource(), name, errors.New(messages[0]))
	for _, message := range messages {
		err.ErrStatus.Details.Causes = append(err.ErrStatus.Details.Causes, metav1.StatusCause{Message: message})
	}
	return err
}
