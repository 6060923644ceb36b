package auth

import (
	"context"

	rbacv1 "k8s.io/api/rbac/v1"
)

// AlwaysAllow returns an authorizer that allows every request.
func AlwaysAllow() Authorizer { return alwaysAllow{} }

// AlwaysDeny returns an authorizer that allows nothing. Like kube-apiserver's,
// it leaves a request to the authorizers after it.
func AlwaysDeny() Authorizer { return alwaysDeny{} }

type alwaysAllow struct{}

func (alwaysAllow) Authorize(context.Context, *Request) (Decision, error) {
	return Decision{Verdict: Allow}, nil
}

// RulesFor answers a SelfSubjectRulesReview.
func (alwaysAllow) RulesFor(context.Context, *User, string) ([]rbacv1.PolicyRule, error) {
	all := []string{"*"}
	return []rbacv1.PolicyRule{{Verbs: all, APIGroups: all, Resources: all}, {Verbs: all, NonResourceURLs: all}}, nil
}

type alwaysDeny struct{}

func (alwaysDeny) Authorize(context.Context, *Request) (Decision, error) {
	return Decision{Reason: "Everything is forbidden."}, nil
}

// RulesFor answers a SelfSubjectRulesReview.
func (alwaysDeny) RulesFor(context.Context, *User, string) ([]rbacv1.PolicyRule, error) {
	return nil, nil
}
