package apiservertest

import (
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/peek"
)

// A Match chooses requests for resources. A field that is empty matches any.
// A Match that could choose nothing, such as one with the Verb "POST" or a Resource that is not served, fails the test.
type Match struct {
	// Verb is get, list, watch, create, update, patch, delete or deletecollection. An apply is a patch.
	// "write" stands for the last five.
	Verb string
	// Resource is like "deployments", "deployments.apps" or "deployments/status".
	// Without a subresource it does not match one.
	Resource string
	// Namespace and Name are the object's. The name of one that is being created is read from the request's body.
	Namespace, Name string
	// User is a user's name, such as a [ServiceAccount]. The test's own client, from [Env.RESTConfig], is "admin".
	User string
	// Except names resources that are not chosen, with their subresources, like "leases" or "leases,events".
	Except string
	// Webhook chooses the server's calls of a webhook in this process instead, by their path, or all with "*".
	// Only Nth and Times go with it.
	Webhook string

	// Nth is the first of the matching requests that is chosen, counting from 1. Times is how many
	// are chosen from there. With only Nth it is one; with neither, all are, until the fault is stopped.
	Nth, Times int
}

// checkMatch refuses a Match that could choose no request.
func (e *Env) checkMatch(m Match) error {
	verbs := []string{"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "write"}
	switch {
	case m.Verb != "" && !slices.Contains(verbs, m.Verb):
		return fmt.Errorf("the Match's Verb %q is none of %s", m.Verb, strings.Join(verbs, ", "))
	case m.Nth < 0 || m.Times < 0:
		return errors.New("the Match's Nth and Times may not be negative")
	case m.Webhook != "" && m != Match{Webhook: m.Webhook, Nth: m.Nth, Times: m.Times}:
		return errors.New("a Match with a Webhook may have only Nth and Times, and is for Fail, FailAfterCommit or Delay")
	case m.Webhook != "" && m.Webhook != "*" && !strings.HasPrefix(m.Webhook, "/"):
		return fmt.Errorf(`the Match's Webhook %q is neither a path nor "*"`, m.Webhook)
	case m.Except != "" && m.Resource != "":
		return errors.New("a Match may have a Resource or an Except, but not both")
	}
	e.matchedUsers.Store(m.User, nil)
	if m.Resource == "" && m.Except == "" {
		return nil
	}
	resources, complete, err := e.discover()
	if err != nil || !complete {
		return err
	}
	if m.Resource != "" {
		return m.checkResource(resources)
	}
	for _, name := range m.exceptions() {
		if !slices.ContainsFunc(resources, func(r servedResource) bool { return r.isNamed(name) }) {
			return fmt.Errorf(`the Match's Except has %q, which is not served: write plurals like "leases,events"`, name)
		}
	}
	return nil
}

func (m *Match) checkResource(resources []servedResource) error {
	name, subresource, _ := strings.Cut(m.Resource, "/")
	err := fmt.Errorf(`the Match's Resource %q is not served: write a plural like "deployments", "deployments.apps" or "deployments/status", after its CRD is installed`, m.Resource)
	for _, r := range resources {
		switch {
		case !r.isNamed(name) || r.subresource != subresource:
		case m.Verb != "" && !slices.ContainsFunc(r.verbs, m.coversVerb):
			err = fmt.Errorf("the Match's Resource %q has no verb %q", m.Resource, m.Verb)
		case m.Namespace != "" && !r.namespaced && r.resource != "namespaces":
			err = fmt.Errorf("the Match's Resource %q has no namespace", m.Resource)
		default:
			return nil
		}
	}
	return err
}

func (e *Env) checkWatchMatch(m Match) error {
	if m.Verb != "" && m.Verb != "watch" || strings.Contains(m.Resource, "/") {
		return errors.New("this fault acts on watches, so its Match can have no other Verb and no subresource")
	}
	m.Verb = "watch"
	return e.checkMatch(m)
}

// matches compares a field of a Match, which matches anything if it is empty.
func matches(want, got string) bool { return want == "" || want == got }

func (m *Match) exceptions() []string {
	return strings.FieldsFunc(m.Except, func(c rune) bool { return c == ',' || c == ' ' })
}

func (m *Match) coversVerb(verb string) bool {
	return matches(m.Verb, verb) || m.Verb == "write" && slices.Contains([]string{"create", "update", "patch", "delete", "deletecollection"}, verb)
}

func (m *Match) coversCall(r *http.Request) bool {
	return m.Webhook == "*" || m.Webhook != "" && path.Clean(m.Webhook) == r.URL.Path
}

// coversCollection compares all of a request but the namespace and the name.
func (m *Match) coversCollection(what *auth.Request) bool {
	resource, subresource, _ := strings.Cut(m.Resource, "/")
	asked := servedResource{group: what.Group, resource: what.Resource}
	return what.Resource != "" && what.User.Name != ownUser && m.Webhook == "" && m.coversVerb(what.Verb) && matches(m.User, what.User.Name) &&
		(m.Resource == "" || subresource == what.Subresource && asked.isNamed(resource)) && !slices.ContainsFunc(m.exceptions(), asked.isNamed)
}

func (m *Match) coversRequest(r *http.Request, what *auth.Request) bool {
	return m.coversCollection(what) && matches(m.Namespace, what.Namespace) && (m.Name == "" || m.Name == nameOf(r, what))
}

// coversWatch reports whether a watch may carry events of the objects that the Match names.
func (m *Match) coversWatch(what *auth.Request) bool {
	return m.coversCollection(what) && (what.Namespace == "" || matches(m.Namespace, what.Namespace)) && (what.Name == "" || matches(m.Name, what.Name))
}

// nameOf finds the name of an object that is being created in the request's body.
func nameOf(r *http.Request, what *auth.Request) string {
	if what.Name != "" || what.Verb != "create" {
		return what.Name
	}
	return jsonx.String(peek.Metadata(r), "name")
}
