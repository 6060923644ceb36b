package authn

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/release"
)

// A Way is one by which a user may come to act as another.
type Way struct {
	// Mode names the constraint, such as "user-info". It is empty for the verb impersonate, which has none.
	Mode   string
	Acting auth.User
	// Needs are what the real user must be allowed.
	Needs []Need
}

// A Need is a question for the authorizer or, with a Refusal, one that is not even asked.
type Need struct {
	auth.Request
	Refusal string
}

// Impersonation reads the Impersonate-* headers of a request. Without any there are no ways.
// The first way that is allowed counts.
func Impersonation(r release.Release, h http.Header, real *auth.User, request *auth.Request) (ways []Way, err error) {
	asked := auth.User{
		Name: h.Get("Impersonate-User"), UID: h.Get("Impersonate-Uid"),
		Groups: slices.Clone(h["Impersonate-Group"]), Extra: extraHeaders(h, "Impersonate-Extra-"),
	}
	if asked.Name == "" {
		return nil, withoutUser(r, &asked)
	}
	if r.Since(36) {
		ways = constrainedWays(&asked, real, request)
	}
	return append(ways, unconstrainedWay(&asked, real)), nil
}

// unconstrainedWay needs the verb impersonate on each part of the user.
func unconstrainedWay(asked, real *auth.User) Way {
	way := Way{Acting: completed(*asked)}
	need := func(r auth.Request) {
		r.User, r.Verb = *real, "impersonate"
		if r.Group != "" {
			r.Version = "v1"
		}
		way.Needs = append(way.Needs, Need{Request: r})
	}
	if namespace, name, isServiceAccount := splitServiceAccount(asked.Name); isServiceAccount {
		need(auth.Request{Resource: "serviceaccounts", Namespace: namespace, Name: name})
	} else {
		need(auth.Request{Resource: "users", Name: asked.Name})
	}
	for _, group := range asked.Groups {
		need(auth.Request{Resource: "groups", Name: group})
	}
	for _, key := range slices.Sorted(maps.Keys(asked.Extra)) {
		for _, value := range asked.Extra[key] {
			need(auth.Request{Group: authenticationGroup, Resource: "userextras", Subresource: key, Name: value})
		}
	}
	if asked.UID != "" {
		need(auth.Request{Group: authenticationGroup, Resource: "uids", Name: asked.UID})
	}
	return way
}

// completed adds the groups that follow from a user's name.
func completed(u auth.User) auth.User {
	u.Groups = slices.Clip(u.Groups)
	if namespace, _, isServiceAccount := splitServiceAccount(u.Name); isServiceAccount && len(u.Groups) == 0 {
		u.Groups = ServiceAccountGroups(namespace)
	}
	if u.Name == Anonymous && !slices.Contains(u.Groups, Unauthenticated) {
		u.Groups = append(u.Groups, Unauthenticated)
	}
	return authenticated(u)
}

// withoutUser returns the reference's error if groups, extra values or a UID are impersonated without a user.
func withoutUser(r release.Release, u *auth.User) error {
	var asked []string
	for _, group := range u.Groups {
		asked = append(asked, fmt.Sprintf("{Group  %s    }", group))
	}
	for key, values := range u.Extra {
		for _, value := range values {
			asked = append(asked, fmt.Sprintf("{UserExtra  %s  authentication.k8s.io/v1  %s}", value, key))
		}
	}
	if u.UID != "" {
		asked = append(asked, fmt.Sprintf("{UID  %s  authentication.k8s.io/v1  }", u.UID))
	}
	if len(asked) == 0 {
		return nil
	}
	err := fmt.Errorf("requested [%s] without impersonating a user", strings.Join(asked, " "))
	switch {
	case r.Since(36):
		return apierrors.NewBadRequest(fmt.Sprintf(`requested &user.DefaultInfo{Name:"", UID:%q, Groups:%#v, Extra:%#v} without impersonating a user name`,
			u.UID, u.Groups, u.Extra))
	case r.Since(35):
		return apierrors.NewBadRequest(err.Error())
	}
	return err
}
