// Package node authorizes kubelets: each may read what the Pods on its node need, and write what is its own.
// What a request's path does not show, such as the name of a new object, is left to the plugin NodeRestriction.
package node

import (
	"context"
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/access/authz"
	"github.com/coracle-k8s/coracle/internal/base/nodeuser"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

type authorizer struct {
	graph   *graph
	release release.Release
}

// NewAuthorizer returns one that never denies. It reads nothing before a node asks.
func NewAuthorizer(s *store.Store, r release.Release) auth.Authorizer {
	return authorizer{newGraph(s), r}
}

// Authorize implements [auth.Authorizer].
func (a authorizer) Authorize(ctx context.Context, r *auth.Request) (auth.Decision, error) {
	d, err := a.decide(ctx, r)
	if d.Reason != "" && a.release.Since(35) {
		d.Reason = "node: " + d.Reason
	}
	return d, err
}

// decide has a replica catch up once before it finds that a node does not need an object.
func (a authorizer) decide(ctx context.Context, r *auth.Request) (auth.Decision, error) {
	node, isNode := nodeuser.Node(r.User.Name, r.User.Groups)
	if !isNode {
		return auth.Decision{}, nil
	}
	if node == "" {
		return auth.Decision{Reason: fmt.Sprintf("unknown node for user %q", r.User.Name)}, nil
	}
	if strings.Contains(r.Resource, ".") { // it would read as a resource of another group
		return auth.Decision{}, nil
	}
	resource := schema.GroupResource{Group: r.Group, Resource: r.Resource}.String()
	switch found := (request{r, node, a.release}).rule(resource); {
	case found == always:
		return auth.Decision{Verdict: auth.Allow}, nil
	case found != ifNeeded:
		return auth.Decision{Reason: string(found)}, nil
	case r.Name == "":
		return auth.Decision{Reason: "No Object name found"}, nil
	}
	key := storage.Key{Resource: resource, Namespace: r.Namespace, Name: r.Name}
	needed, err := a.graph.reaches(node, key)
	if !needed && err == nil {
		a.graph.store.CatchUp(ctx)
		needed, err = a.graph.reaches(node, key)
	}
	if needed {
		return auth.Decision{Verdict: auth.Allow}, nil
	}
	return auth.Decision{Reason: fmt.Sprintf("no relationship found between node '%s' and this object", node)}, err
}

// RulesFor implements [authz.RuleLister]. What a node may do cannot be put as rules.
func (authorizer) RulesFor(_ context.Context, u *auth.User, _ string) ([]rbacv1.PolicyRule, error) {
	if _, isNode := nodeuser.Node(u.Name, u.Groups); isNode {
		return nil, authz.Unlisted("node")
	}
	return nil, nil
}

// A rule says whether a request is allowed: always, if the graph shows that the node needs the object, or never.
// Any value but the two constants means never, and is the reason.
type rule string

const (
	always   rule = "always"
	ifNeeded rule = "if needed"
)

func never(reason string) rule { return rule(reason) }

// A request is one by a node.
type request struct {
	*auth.Request
	node    string
	release release.Release
}

func (r request) is(verbs ...string) bool { return slices.Contains(verbs, r.Verb) }

// only allows some verbs on a subresource or, if that is empty, on the resource itself.
func (r request) only(subresource string, verbs ...string) rule {
	if r.Subresource == subresource && r.is(verbs...) {
		return always
	}
	return never("")
}

func (r request) rule(resource string) rule {
	switch resource {
	case secrets, configMaps:
		return r.readInNamespace()
	case volumeClaims:
		return r.volumeClaim()
	case volumes, resourceClaims, attachments:
		return r.get()
	case accounts:
		return r.account()
	case nodes:
		return r.ownNode()
	case pods:
		return r.pod()
	case resourceSlices:
		return r.resourceSlice()
	case "leases.coordination.k8s.io":
		return r.lease()
	case "csinodes.storage.k8s.io":
		return r.csiNode()
	case "tokenreviews.authentication.k8s.io", "subjectaccessreviews.authorization.k8s.io", "localsubjectaccessreviews.authorization.k8s.io":
		return r.only("", "create")
	case "services", "csidrivers.storage.k8s.io", "runtimeclasses.node.k8s.io":
		return r.only("", "get", "list", "watch")
	case "endpoints":
		return r.only("", "get")
	case "events":
		return r.only("", "create", "update", "patch")
	case "certificatesigningrequests.certificates.k8s.io":
		return r.only("", "create", "get", "list", "watch")
	case "events.events.k8s.io":
		return r.since(35, r.only("", "create", "update", "patch"))
	case "clustertrustbundles.certificates.k8s.io":
		return r.since(37, r.only("", "get", "list", "watch"))
	case podCertificates:
		return r.since(37, r.podCertificate())
	}
	return never("")
}

// since returns a rule that only a release and the later ones have.
func (r request) since(minor int, later rule) rule {
	if r.release.Since(minor) {
		return later
	}
	return never("")
}

func (r request) podCertificate() rule {
	switch {
	case r.Subresource != "":
		return never("nodes may not access the status subresource of PodCertificateRequests")
	case r.is("create"):
		return always
	case r.is("get"):
		return ifNeeded
	case !r.is("list", "watch"):
		return never("nodes may not " + r.Verb + " podcertificaterequests")
	case !r.selectsOwnNode():
		return never("can only list/watch podcertificaterequests with nodeName field selector")
	}
	return always
}

func (r request) get() rule {
	switch {
	case !r.is("get"):
		return never("can only get individual resources of this type")
	case r.Subresource != "":
		return never("cannot get subresource")
	}
	return ifNeeded
}

func (r request) readInNamespace() rule {
	switch {
	case !r.is("get", "list", "watch"):
		return never("can only read resources of this type")
	case r.Subresource != "":
		return never("cannot read subresource")
	case r.Namespace == "":
		return never("can only read namespaced object of this type")
	}
	return ifNeeded
}

func (r request) volumeClaim() rule {
	switch {
	case r.Subresource != "status":
		return r.get()
	case !r.is("update", "patch"):
		return never("can only get/update/patch this type")
	}
	return ifNeeded
}

func (r request) account() rule {
	switch {
	case r.is("get") && r.Subresource == "":
		return ifNeeded
	case !r.is("create") || r.Name == "":
		return never("can only create tokens for individual service accounts")
	case r.Subresource != "token":
		return never("can only create token subresource of serviceaccount")
	}
	return ifNeeded
}

func (r request) ownNode() rule {
	switch {
	case r.Subresource != "":
		return r.only("status", "update", "patch")
	case !r.is("get", "list", "watch"):
		return r.only("", "create", "update", "patch")
	case r.Name == "":
		return never(fmt.Sprintf("node '%s' cannot read all nodes, only its own Node object", r.node))
	case r.Name != r.node:
		return never(fmt.Sprintf("node '%s' cannot read '%s', only its own Node object", r.node, r.Name))
	}
	return always
}

func (r request) pod() rule {
	switch {
	case r.Subresource == "eviction":
		return r.only("eviction", "create")
	case r.Subresource != "":
		return r.only("status", "update", "patch")
	case r.is("get"):
		return ifNeeded
	case !r.is("list", "watch"):
		return r.only("", "create", "delete")
	case r.selectsOwnNode():
		return always
	case r.Name != "":
		return ifNeeded
	}
	return never("can only list/watch pods with spec.nodeName field selector")
}

func (r request) resourceSlice() rule {
	switch {
	case r.Subresource != "":
		return never("cannot authorize ResourceSlice subresources")
	case r.is("create"):
		return always
	case r.is("get", "update", "patch", "delete"):
		return ifNeeded
	case !r.is("list", "watch", "deletecollection"):
		return never("only the following verbs are allowed for a ResourceSlice: get, watch, list, create, update, patch, delete, deletecollection")
	case !r.selectsOwnNode():
		return never("can only list/watch/deletecollection resourceslices with nodeName field selector")
	}
	return always
}

func (r request) selectsOwnNode() bool {
	selector, err := fields.ParseSelector(r.FieldSelector)
	return err == nil && slices.ContainsFunc(selector.Requirements(), func(term fields.Requirement) bool {
		return term.Field == "spec.nodeName" && term.Operator == selection.Equals && term.Value == r.node
	})
}

func (r request) lease() rule {
	switch {
	case !r.is("get", "create", "update", "patch", "delete"):
		return never("can only get, create, update, patch, or delete a node lease")
	case r.Namespace != nodeuser.LeaseNamespace:
		return never(fmt.Sprintf("can only access leases in the %q system namespace", nodeuser.LeaseNamespace))
	case !r.is("create") && r.Name != r.node:
		return never("can only access node lease with the same name as the requesting node")
	}
	return always
}

func (r request) csiNode() rule {
	switch {
	case !r.is("get", "create", "update", "patch", "delete"):
		return never("can only get, create, update, patch, or delete a CSINode")
	case r.Subresource != "":
		return never("cannot authorize CSINode subresources")
	case !r.is("create") && r.Name != r.node:
		return never("can only access CSINode with the same name as the requesting node")
	}
	return always
}
