package apiservertest

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
)

// An RBACReport compares what a user did with what it may do.
type RBACReport struct {
	// Roles is the YAML of the least roles that allow all that the user asked for, whether or not it was
	// allowed: a ClusterRole, and a Role in each namespace. What every user may do is left out.
	// An informer's watch counts as a list too, which is what it falls back on.
	// So do the rights that a write needs besides its own verb: those of a role that the user writes or
	// binds, and those that a cluster with OwnerReferencesPermissionEnforcement asks for.
	Roles string
	// Unused are the parts of the user's roles that allowed none of its requests.
	Unused []UnusedRule
}

// An UnusedRule is a part of a role that a user never needed.
type UnusedRule struct {
	// Role is like "ClusterRole/manager". Namespace is where it is bound, and empty for the whole cluster.
	Role, Namespace string
	Rule            rbacv1.PolicyRule
}

// String is like "ClusterRole/manager: delete, patch deployments.apps".
func (u UnusedRule) String() string {
	role, targets := u.Role, slices.Clone(u.Rule.NonResourceURLs)
	if u.Namespace != "" {
		role += " in " + u.Namespace
	}
	for _, group := range u.Rule.APIGroups {
		for _, resource := range u.Rule.Resources {
			name, subresource, _ := strings.Cut(resource, "/")
			targets = append(targets, strings.TrimSuffix(strings.TrimSuffix(name+"."+group, ".")+"/"+subresource, "/"))
		}
	}
	text := role + ": " + strings.Join(u.Rule.Verbs, ", ") + " " + strings.Join(targets, ", ")
	if len(u.Rule.ResourceNames) > 0 {
		text += " named " + strings.Join(u.Rule.ResourceNames, ", ")
	}
	return text
}

// A deed is a request, as far as RBAC tells requests apart.
type deed struct{ verb, group, resource, subresource, namespace, name, path string }

func (d deed) request() *auth.Request {
	return &auth.Request{Verb: d.verb, Group: d.group, Resource: d.resource, Subresource: d.subresource, Namespace: d.namespace, Name: d.name, Path: d.path}
}

// deeds are what each user has asked for.
type deeds struct {
	mu     sync.Mutex
	byUser map[string]*doer // guarded by mu
}

type doer struct {
	groups []string
	deeds  map[deed]bool
	// owners are those whose deletion the user has blocked.
	owners map[owner]bool
	// passedOn are the rights that the user has given to others.
	passedOn map[passedOn]bool
}

func (ds *deeds) note(r *auth.Request, decision auth.Decision) {
	if (r.Verb == "escalate" || r.Verb == "bind") && decision.Verdict != auth.Allow {
		return // only a question: holding the role's rights does as well
	}
	if r.Resource == "*" && r.Subresource == "finalizers" {
		return // only a question too: noteOwners notes the right to the owner's own finalizers
	}
	d := deed{r.Verb, r.Group, r.Resource, r.Subresource, r.Namespace, r.Name, ""}
	if r.Resource == "" {
		d.path = r.Path
	}
	ds.mu.Lock()
	defer ds.mu.Unlock()
	ds.doer(r.User.Name, r.User.Groups).deeds[d] = true
}

// introduce tells the groups of a user who may never make a request.
func (ds *deeds) introduce(user string, groups []string) {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	ds.doer(user, groups)
}

// doer returns a user's record, with any new groups added. It needs mu.
func (ds *deeds) doer(user string, groups []string) *doer {
	d := ds.byUser[user]
	if d == nil {
		if ds.byUser == nil {
			ds.byUser = map[string]*doer{}
		}
		d = &doer{deeds: map[deed]bool{}, owners: map[owner]bool{}, passedOn: map[passedOn]bool{}}
		ds.byUser[user] = d
	}
	for _, group := range groups {
		if !slices.Contains(d.groups, group) {
			d.groups = append(d.groups, group)
		}
	}
	return d
}

// wrap notes the list that an informer would send to a server that cannot stream one.
func (ds *deeds) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		what := apiserver.RequestOf(r)
		ds.introduce(what.User.Name, what.User.Groups) // a fault may answer before any authorizer is asked
		if what.Verb == "watch" && listsFirst(r) {
			list := what
			list.Verb = "list"
			ds.note(&list, auth.Decision{})
		}
		next.ServeHTTP(w, r)
	})
}

func (ds *deeds) knows(user string) bool {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	return ds.byUser[user] != nil
}

func (ds *deeds) of(user string, resources []servedResource) (groups []string, done []deed) {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	d := ds.byUser[user]
	if d == nil {
		return nil, nil
	}
	done = slices.Collect(maps.Keys(d.deeds))
	for o := range d.owners {
		done = append(done, o.finalizers(resources))
	}
	for p := range d.passedOn {
		if !d.deeds[p.unless] {
			done = append(done, p.right)
		}
	}
	return d.groups, done
}

// RBACReport reports on the requests that a user, such as a [ServiceAccount], has made so far.
// A user who has made none and has no role fails the test.
func (e *Env) RBACReport(user string) RBACReport {
	e.t.Helper()
	resources, _, err := e.discover()
	e.must(err)
	groups, done := e.deeds.of(user, resources)
	grants, err := e.grants(user, groups)
	e.must(err)
	if len(done) == 0 && !slices.ContainsFunc(grants, func(g grant) bool { return !g.common }) {
		e.must(fmt.Errorf("the user %q has made no request and has no role; is the name right?", user))
	}
	var report RBACReport
	for _, g := range grants {
		if !g.common {
			report.Unused = append(report.Unused, g.unused(done)...)
		}
	}
	needed := slices.DeleteFunc(done, func(d deed) bool {
		return slices.ContainsFunc(grants, func(g grant) bool { return g.common && g.allows(&g.Rule, d) })
	})
	report.Roles, err = leastRoles(user, needed)
	e.must(err)
	return report
}

// leastRoles names no objects: a test's names are seldom those of production.
func leastRoles(user string, done []deed) (string, error) {
	type target struct{ namespace, group, resource, path string }
	verbs := map[target][]string{}
	for _, d := range done {
		t := target{d.namespace, d.group, strings.TrimSuffix(d.resource+"/"+d.subresource, "/"), d.path}
		if d.group == "" && d.resource == "namespaces" {
			t.namespace = ""
		}
		verbs[t] = append(verbs[t], d.verb)
	}
	rules := map[string][]rbacv1.PolicyRule{} // by namespace
	for _, t := range slices.SortedFunc(maps.Keys(verbs), func(a, b target) int {
		return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.group, b.group), cmp.Compare(a.resource, b.resource))
	}) {
		rule := rbacv1.PolicyRule{APIGroups: []string{t.group}, Resources: []string{t.resource}}
		if t.path != "" {
			rule = rbacv1.PolicyRule{NonResourceURLs: []string{t.path}}
		}
		rule.Verbs = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(verbs[t]))), func(verb string) bool {
			return t.namespace != "" && slices.Contains(verbs[target{"", t.group, t.resource, ""}], verb)
		})
		if len(rule.Verbs) > 0 {
			rules[t.namespace] = append(rules[t.namespace], rule)
		}
	}
	var documents []string
	for _, namespace := range slices.Sorted(maps.Keys(rules)) {
		kind, meta := "ClusterRole", map[string]string{"name": strings.NewReplacer("/", "-", "%", "-").Replace(user)}
		if namespace != "" {
			kind, meta["namespace"] = "Role", namespace
		}
		text, err := yaml.Marshal(map[string]any{"apiVersion": rbacv1.SchemeGroupVersion.String(), "kind": kind, "metadata": meta, "rules": rules[namespace]})
		if err != nil {
			return "", err
		}
		documents = append(documents, string(text))
	}
	return strings.Join(documents, "---\n"), nil
}
