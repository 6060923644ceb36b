// Package reviews declares the kinds by which a client asks who a user is, and what they may do.
package reviews

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/access/authn"
	"github.com/coracle-k8s/coracle/internal/access/authz"
	"github.com/coracle-k8s/coracle/internal/access/rbac"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/object/declare"
)

const (
	authentication = "authentication.k8s.io"
	authorization  = "authorization.k8s.io"
)

type reviewer struct {
	authenticators *authn.Chain
	authorizers    authz.Chain
}

// Kinds returns the reviews, answered by a server's authenticators and authorizers.
func Kinds(authenticators *authn.Chain, authorizers authz.Chain) []kind.Kind {
	v := reviewer{authenticators, authorizers}
	local := newKind(authorization, "LocalSubjectAccessReview", "localsubjectaccessreviews", v.subjectAccess)
	local.Namespaced = true
	return []kind.Kind{
		newKind(authentication, "SelfSubjectReview", "selfsubjectreviews", self),
		newKind(authentication, "TokenReview", "tokenreviews", v.token),
		local,
		newKind(authorization, "SelfSubjectAccessReview", "selfsubjectaccessreviews", v.selfAccess),
		newKind(authorization, "SelfSubjectRulesReview", "selfsubjectrulesreviews", v.rules),
		newKind(authorization, "SubjectAccessReview", "subjectaccessreviews", v.subjectAccess),
	}
}

func newKind(group, name, plural string, review func(context.Context, *kind.Request) error) kind.Kind {
	return declare.Kind(kind.Kind{Group: group, Name: name, Plural: plural, Review: review}, kind.Version{}, declare.Rules{})
}

func self(_ context.Context, r *kind.Request) error {
	r.Object["metadata"] = map[string]any{"creationTimestamp": source.Timestamp(r.Now)}
	r.Object["status"] = map[string]any{"userInfo": authn.UserInfo(&r.User)}
	return nil
}

func (v reviewer) token(ctx context.Context, r *kind.Request) error {
	token := jsonx.String(r.Object, "spec", "token")
	if token == "" {
		return apierrors.NewBadRequest("token is required for TokenReview in authentication")
	}
	user, audiences, err := v.authenticators.Review(ctx, token, jsonx.Strings(r.Object, "spec", "audiences"))
	status := jsonx.Ensure(r.Object, "status") // as on the reference, what the verdict does not set stays as it was sent
	status["authenticated"] = err == nil
	if err != nil {
		status["error"] = err.Error()
	} else {
		status["user"], status["audiences"] = authn.UserInfo(&user), jsonx.FromStrings(audiences)
	}
	return nil
}

func (v reviewer) rules(ctx context.Context, r *kind.Request) error {
	namespace := jsonx.String(r.Object, "spec", "namespace")
	if namespace == "" {
		return apierrors.NewBadRequest("no namespace on request")
	}
	rules, complete, err := v.authorizers.Rules(ctx, &r.User, namespace)
	resources, paths := []any{}, []any{}
	for i := range rules {
		value := rbac.RuleValue(&rules[i])
		if len(rules[i].NonResourceURLs) > 0 {
			paths = append(paths, value)
		} else {
			resources = append(resources, value)
		}
	}
	status := map[string]any{"resourceRules": resources, "nonResourceRules": paths, "incomplete": !complete}
	if err != nil {
		status["evaluationError"] = err.Error()
	}
	r.Object["metadata"], r.Object["spec"], r.Object["status"] = map[string]any{}, map[string]any{}, status
	return nil
}
