package auth

import (
	"cmp"
	"context"
	"errors"

	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/base/review"
)

// Authorizer returns an authorizer that sends requests to the service in SubjectAccessReviews.
func (w Webhook) Authorizer() Authorizer {
	return accessWebhook{review.New(w.service("authorization.k8s.io", "SubjectAccessReview"), func(s *accessStatus) bool { return s.Allowed })}
}

type accessWebhook struct{ *review.Reviewer[accessStatus] }

type accessStatus = authorizationv1.SubjectAccessReviewStatus

type accessSpec struct {
	Resource   *authorizationv1.ResourceAttributes    `json:"resourceAttributes,omitempty"`
	Path       *authorizationv1.NonResourceAttributes `json:"nonResourceAttributes,omitempty"`
	User       string                                 `json:"user,omitempty"`
	Groups     []string                               `json:"groups,omitempty"`
	BetaGroups []string                               `json:"group,omitempty"`
	Extra      map[string][]string                    `json:"extra,omitempty"`
	UID        string                                 `json:"uid,omitempty"`
}

func (w accessWebhook) Authorize(ctx context.Context, r *Request) (Decision, error) {
	status, err := w.Review(ctx, w.spec(r))
	switch {
	case err != nil:
		return Decision{}, err
	case status.Allowed && status.Denied:
		return Decision{Verdict: Deny, Reason: status.Reason}, errors.New("webhook subject access review returned both allowed and denied response")
	case status.Denied:
		return Decision{Verdict: Deny, Reason: status.Reason}, nil
	case status.Allowed:
		return Decision{Verdict: Allow, Reason: status.Reason}, nil
	}
	return Decision{Reason: status.Reason}, nil
}

func (w accessWebhook) spec(r *Request) *accessSpec {
	spec := &accessSpec{User: r.User.Name, UID: r.User.UID, Groups: r.User.Groups, Extra: r.User.Extra}
	if w.APIVersion == "authorization.k8s.io/v1beta1" {
		spec.Groups, spec.BetaGroups = nil, spec.Groups
	}
	if r.Resource == "" {
		spec.Path = &authorizationv1.NonResourceAttributes{Path: r.Path, Verb: r.Verb}
		return spec
	}
	spec.Resource = &authorizationv1.ResourceAttributes{
		Namespace: r.Namespace, Verb: r.Verb, Group: r.Group, Version: cmp.Or(r.Version, "*"),
		Resource: r.Resource, Subresource: r.Subresource, Name: r.Name,
	}
	if requirements := objectmeta.FieldRequirements(r.FieldSelector); len(requirements) > 0 {
		spec.Resource.FieldSelector = &authorizationv1.FieldSelectorAttributes{Requirements: requirements}
	}
	if requirements := objectmeta.LabelRequirements(r.LabelSelector); len(requirements) > 0 {
		spec.Resource.LabelSelector = &authorizationv1.LabelSelectorAttributes{Requirements: requirements}
	}
	return spec
}
