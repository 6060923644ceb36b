package authn

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/auth"
)

// Impersonation reads the Impersonate-* headers. It returns the user whom they ask for, and
// the requests that the real user must be allowed to make. Without such headers there are none.
func Impersonation(h http.Header, real *auth.User) (acting auth.User, needs []auth.Request, err error) {
	acting = auth.User{Groups: slices.Clone(h["Impersonate-Group"]), Extra: extraHeaders(h, "Impersonate-Extra-")}
	if values := h["Impersonate-User"]; len(values) > 0 {
		acting.Name = values[0]
	}
	if values := h["Impersonate-Uid"]; len(values) > 0 {
		acting.UID = values[0]
	}
	if acting.Name == "" {
		return auth.User{}, nil, withoutUser(&acting)
	}

	need := func(r auth.Request) {
		r.User, r.Verb = *real, "impersonate"
		if r.Group != "" {
			r.Version = "v1"
		}
		needs = append(needs, r)
	}
	namespace, name, isServiceAccount := splitServiceAccount(acting.Name)
	if isServiceAccount {
		need(auth.Request{Resource: "serviceaccounts", Namespace: namespace, Name: name})
	} else {
		need(auth.Request{Resource: "users", Name: acting.Name})
	}
	for _, group := range acting.Groups {
		need(auth.Request{Resource: "groups", Name: group})
	}
	for _, key := range slices.Sorted(maps.Keys(acting.Extra)) {
		for _, value := range acting.Extra[key] {
			need(auth.Request{Group: "authentication.k8s.io", Resource: "userextras", Subresource: key, Name: value})
		}
	}
	if acting.UID != "" {
		need(auth.Request{Group: "authentication.k8s.io", Resource: "uids", Name: acting.UID})
	}

	if isServiceAccount && len(acting.Groups) == 0 {
		acting.Groups = ServiceAccountGroups(namespace)
	}
	if acting.Name == Anonymous && !slices.Contains(acting.Groups, Unauthenticated) {
		acting.Groups = append(acting.Groups, Unauthenticated)
	}
	return authenticated(acting), needs, nil
}

// withoutUser returns the reference's error if groups, extra values or a UID are impersonated without a user.
func withoutUser(u *auth.User) error {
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
	return fmt.Errorf("requested [%s] without impersonating a user", strings.Join(asked, " "))
}
