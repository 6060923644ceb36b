package apiservertest

import (
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
)

// A right is what RBAC must allow for one request.
type right struct{ verb, group, resource, subresource, namespace, name, path string }

func (d right) request() *auth.Request {
	return &auth.Request{Verb: d.verb, Group: d.group, Resource: d.resource, Subresource: d.subresource, Namespace: d.namespace, Name: d.name, Path: d.path}
}

// usage records the rights that each user has needed.
type usage struct {
	mu     sync.Mutex
	byUser map[string]*userRecord // guarded by mu
}

type userRecord struct {
	groups []string
	rights map[right]bool
	// owners are those whose deletion the user has blocked.
	owners map[owner]bool
	// passedOn are the rights that the user has given to others.
	passedOn map[passedOn]bool
}

func (u *usage) note(r *auth.Request, decision auth.Decision) {
	if (r.Verb == "escalate" || r.Verb == "bind") && decision.Verdict != auth.Allow {
		return // the user needs neither verb if they hold the role's rights
	}
	if r.Resource == "*" && r.Subresource == "finalizers" {
		return // the server tries this wildcard first; noteOwners notes the narrow right that is enough
	}
	d := right{r.Verb, r.Group, r.Resource, r.Subresource, r.Namespace, r.Name, ""}
	if r.Resource == "" {
		d.path = r.Path
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.record(r.User.Name, r.User.Groups).rights[d] = true
}

// introduce records a user and their groups, whether or not they go on to make a request.
func (u *usage) introduce(user string, groups []string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.record(user, groups)
}

// record returns a user's record, with any new groups added. It needs mu.
func (u *usage) record(user string, groups []string) *userRecord {
	d := u.byUser[user]
	if d == nil {
		if u.byUser == nil {
			u.byUser = map[string]*userRecord{}
		}
		d = &userRecord{rights: map[right]bool{}, owners: map[owner]bool{}, passedOn: map[passedOn]bool{}}
		u.byUser[user] = d
	}
	for _, group := range groups {
		if !slices.Contains(d.groups, group) {
			d.groups = append(d.groups, group)
		}
	}
	return d
}

// wrap notes the list that an informer would send to a server that cannot stream one.
func (u *usage) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		what := apiserver.RequestOf(r)
		u.introduce(what.User.Name, what.User.Groups) // a fault may answer before any authorizer is asked
		if what.Verb == "watch" && listsFirst(r) {
			list := what
			list.Verb = "list"
			u.note(&list, auth.Decision{})
		}
		next.ServeHTTP(w, r)
	})
}

func (u *usage) knows(user string) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.byUser[user] != nil
}

func (u *usage) users() []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Collect(maps.Keys(u.byUser))
}

func (u *usage) of(user string, resources []servedResource) (groups []string, used []right) {
	u.mu.Lock()
	defer u.mu.Unlock()
	d := u.byUser[user]
	if d == nil {
		return nil, nil
	}
	used = slices.Collect(maps.Keys(d.rights))
	for o := range d.owners {
		used = append(used, o.finalizers(resources))
	}
	for p := range d.passedOn {
		if !d.rights[p.unless] {
			used = append(used, p.right)
		}
	}
	return d.groups, used
}
