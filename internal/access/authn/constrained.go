package authn

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/nodeuser"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

const (
	authenticationGroup = "authentication.k8s.io"
	// nodeNameKey is the extra value of a token that is bound to a Pod or a node.
	nodeNameKey = "authentication.kubernetes.io/node-name"
)

// constrainedWays returns the ways of impersonating a user for one request alone. Each needs the
// verb impersonate-on:MODE:VERB on what is requested, and impersonate:MODE on the user.
func constrainedWays(asked, real *auth.User, request *auth.Request) (ways []Way) {
	way := func(mode string, acting auth.User, needs ...Need) Way {
		for i := range needs {
			needs[i].User, needs[i].Verb, needs[i].Group, needs[i].Version = *real, "impersonate:"+mode, authenticationGroup, "v1"
		}
		on := *request
		on.User, on.Verb = *real, "impersonate-on:"+mode+":"+request.Verb
		return Way{mode, completed(acting), append([]Need{{Request: on}}, needs...)}
	}
	namespace, account, isAccount := splitServiceAccount(asked.Name)
	node, isNode := strings.CutPrefix(asked.Name, nodeuser.Prefix)
	switch isNode = isNode && len(objectmeta.Subdomain(node, false)) == 0; {
	case !isAccount && !isNode:
		return []Way{way("user-info", *asked, userInfoNeeds(asked)...)}
	case asked.UID != "" || len(asked.Groups)+len(asked.Extra) > 0:
		return nil
	case isAccount:
		return []Way{way("serviceaccount", *asked, Need{Request: auth.Request{Resource: "serviceaccounts", Namespace: namespace, Name: account}})}
	}
	acting := auth.User{Name: asked.Name, Groups: []string{"system:nodes"}}
	if _, _, byAccount := splitServiceAccount(real.Name); byAccount && slices.Equal(real.Extra[nodeNameKey], []string{node}) {
		ways = append(ways, way("associated-node", acting, Need{Request: auth.Request{Resource: "nodes", Name: "*"}}))
	}
	return append(ways, way("arbitrary-node", acting, Need{Request: auth.Request{Resource: "nodes", Name: node}}))
}

func userInfoNeeds(u *auth.User) []Need {
	needs := []Need{{Request: auth.Request{Resource: "users", Name: u.Name}}}
	refuse := func(resource, name, what string) []Need {
		return append(needs, Need{auth.Request{Resource: resource, Name: name}, "impersonating " + what})
	}
	if u.UID != "" {
		needs = append(needs, Need{Request: auth.Request{Resource: "uids", Name: u.UID}})
	}
	if slices.Contains(u.Groups, "") {
		return refuse("groups", "", "the empty string group is not allowed")
	}
	if slices.Contains(u.Groups, Masters) {
		return refuse("groups", Masters, "the "+Masters+" group is not allowed")
	}
	for _, group := range u.Groups {
		needs = append(needs, Need{Request: auth.Request{Resource: "groups", Name: group}})
	}
	for _, key := range slices.Sorted(maps.Keys(u.Extra)) {
		if errs := validation.IsDomainPrefixedPath(field.NewPath("extra", "key"), key); len(errs) > 0 {
			return refuse("userextras", "", fmt.Sprint("an invalid key in extra is not allowed: ", errs.ToAggregate()))
		}
		if key != strings.ToLower(key) {
			return refuse("userextras", "", fmt.Sprintf("a non-lowercase key in extra is not allowed: %q", key))
		}
		if slices.Contains(u.Extra[key], "") {
			return refuse("userextras", "", "the empty string value in extra is not allowed")
		}
		for _, value := range u.Extra[key] {
			needs = append(needs, Need{Request: auth.Request{Resource: "userextras", Subresource: key, Name: value}})
		}
	}
	return needs
}
