// Package webhook calls the admission webhooks that are configured in the store.
package webhook

import (
	"context"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Options are what the plugins depend on.
type Options struct {
	*part.Env
	// Credentials of mutating and of validating webhooks may be nil.
	MutatingCredentials, ValidatingCredentials callout.CredentialsFunc
	// OnRejection, if not nil, is told each request that a webhook refuses or fails.
	OnRejection func(admit.Rejection)
}

// Part brings the configurations, and the plugins that put them in force.
func Part(o Options) part.Part {
	mutator := &caller{Options: o, mutating: true, resource: "mutatingwebhookconfigurations." + match.Group}
	validator := &caller{Options: o, resource: "validatingwebhookconfigurations." + match.Group}
	return part.Part{Kinds: Kinds(), Plugins: []admit.Plugin{
		{Name: "MutatingAdmissionWebhook", Mutate: mutator.mutate},
		{Name: "ValidatingAdmissionWebhook", Validate: func(ctx context.Context, r *admit.Request) error { return validator.validate(ctx, &r.Request) }},
	}}
}

// A hook is one webhook of a configuration.
type hook struct {
	configuration, name string
	criteria            match.Criteria
	conditions          match.Conditions
	endpoint            callout.Endpoint
	reviewVersion       string
	timeout             time.Duration
	failOpen, reinvoke  bool
}

// A caller calls the webhooks of one kind of configuration.
type caller struct {
	Options
	mutating bool
	resource string
	index    atomic.Pointer[index]
}

// reviewsExemptSince is the first release in which no webhook sees a review.
const reviewsExemptSince = 37

// An index is the hooks of a snapshot, in the order of their configurations' names.
type index struct {
	changed int64
	hooks   []*hook
}

// hooksFor returns the hooks that might see a request, and what tells which do.
func (c *caller) hooksFor(r *admission.Request) ([]*hook, *match.Matcher, error) {
	snapshot := c.Store.Snapshot()
	if snapshot.Count(c.resource) == 0 || match.Exempt(r) || match.IsReview(r) && c.Release.Since(reviewsExemptSince) {
		return nil, nil, nil
	}
	x := c.index.Load()
	if changed := snapshot.Changed(c.resource); x == nil || x.changed != changed {
		x = &index{changed: changed}
		for entry := range snapshot.Range(c.resource, "", storage.Key{}) {
			hooks, err := store.Memo(entry, hooksKey{c.Release.Minor}, func() ([]*hook, error) { return c.hooksOf(entry) })
			if err != nil {
				return nil, nil, apierrors.NewInternalError(err)
			}
			x.hooks = append(x.hooks, hooks...)
		}
		c.index.Store(x)
	}
	return x.hooks, &match.Matcher{Request: r, Snapshot: snapshot, Registry: c.Registry}, nil
}

type hooksKey struct{ minor int }

func (c *caller) hooksOf(configuration *store.Entry) (hooks []*hook, err error) {
	object, err := registry.Decode(configuration)
	for _, spec := range jsonx.Maps(object, "webhooks") {
		seconds, _ := jsonx.Int(spec, "timeoutSeconds")
		versions := append(jsonx.Strings(spec, "admissionReviewVersions"), "v1")
		hooks = append(hooks, &hook{
			configuration: configuration.Key.Name, name: jsonx.String(spec, "name"),
			criteria: match.CriteriaOf(spec), conditions: (&match.Compiler{Release: c.Release}).Conditions(jsonx.Maps(spec, "matchConditions")),
			endpoint:      callout.EndpointOf(jsonx.Map(spec, "clientConfig")),
			reviewVersion: callout.ReviewVersion(versions),
			timeout:       time.Duration(seconds) * time.Second,
			failOpen:      jsonx.String(spec, "failurePolicy") == "Ignore",
			reinvoke:      jsonx.String(spec, "reinvocationPolicy") == "IfNeeded",
		})
	}
	return hooks, err
}

// show returns the request as a hook is to see it, or nil if it is not the hook's concern.
func (h *hook) show(ctx context.Context, m *match.Matcher) (*match.Shown, error) {
	as, ok, err := m.Match(&h.criteria)
	if !ok {
		return nil, err
	}
	shown, err := m.Show(ctx, as)
	if err != nil {
		return nil, apierrors.NewInternalError(err)
	}
	switch ok, err := h.conditions.Match(ctx, match.Input{Request: shown}); {
	case err != nil && !h.failOpen:
		return nil, apierrors.NewForbidden(m.Request.Resource.GroupResource(), m.Request.Name, err)
	case err != nil || !ok:
		return nil, nil
	}
	return shown, nil
}
