package apiservertest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/serve/reply"
)

// A Match chooses requests for resources. A field that is empty matches any.
// A Match that could choose nothing, such as one with the Verb "POST" or a Resource that is not served, fails the test.
type Match struct {
	// Verb is get, list, watch, create, update, patch, delete or deletecollection. An apply is a patch.
	Verb string
	// Resource is like "deployments", "deployments.apps" or "deployments/status".
	// Without a subresource it does not match one.
	Resource string
	// Namespace and Name are the object's. The name of one that is being created is read from the request's body.
	Namespace, Name string
	// User is a user's name, such as a [ServiceAccount]. The test's own client, from [Env.RESTConfig], is "admin".
	User string

	// Nth is the first of the matching requests that is chosen, counting from 1. Times is how many
	// are chosen from there. With only Nth it is one; with neither, all are, until the fault is stopped.
	Nth, Times int
}

// checkMatch refuses a Match that could choose no request.
func (e *Env) checkMatch(m Match) error {
	verbs := []string{"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"}
	switch {
	case m.Verb != "" && !slices.Contains(verbs, m.Verb):
		return fmt.Errorf("the Match's Verb %q is none of %s", m.Verb, strings.Join(verbs, ", "))
	case m.Nth < 0 || m.Times < 0:
		return errors.New("the Match's Nth and Times may not be negative")
	}
	e.matchedUsers.Store(m.User, nil)
	if m.Resource == "" {
		return nil
	}
	resources, complete, err := e.discover()
	if err != nil || !complete {
		return err
	}
	name, subresource, _ := strings.Cut(m.Resource, "/")
	err = fmt.Errorf(`the Match's Resource %q is not served: write a plural like "deployments", "deployments.apps" or "deployments/status", after its CRD is installed`, m.Resource)
	for _, r := range resources {
		switch {
		case !r.isNamed(name) || r.subresource != subresource:
		case m.Verb != "" && !slices.Contains(r.verbs, m.Verb):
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

// coversCollection compares all of a request but the namespace and the name.
func (m *Match) coversCollection(what *auth.Request) bool {
	resource, subresource, _ := strings.Cut(m.Resource, "/")
	return what.Resource != "" && what.User.Name != ownUser && matches(m.Verb, what.Verb) && matches(m.User, what.User.Name) &&
		(m.Resource == "" || subresource == what.Subresource && (resource == what.Resource || resource == what.Resource+"."+what.Group))
}

func (m *Match) coversRequest(r *http.Request, what *auth.Request) bool {
	return m.coversCollection(what) && matches(m.Namespace, what.Namespace) && (m.Name == "" || m.Name == nameOf(r, what))
}

// coversWatch reports whether a watch may carry events of the objects that the Match names.
func (m *Match) coversWatch(what *auth.Request) bool {
	return m.coversCollection(what) && (what.Namespace == "" || matches(m.Namespace, what.Namespace)) && (what.Name == "" || matches(m.Name, what.Name))
}

// nameOf finds the name of an object that is being created in the request's body, which it leaves readable.
func nameOf(r *http.Request, what *auth.Request) string {
	if what.Name != "" || what.Verb != "create" {
		return what.Name
	}
	// A body that cannot be read or parsed has no name, and is the server's to refuse.
	data, _ := io.ReadAll(io.LimitReader(r.Body, body.MaxSize+1))
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(data), r.Body))
	media, _ := body.MediaOf(r.Header.Get("Content-Type"))
	_, name := identify(body.Body{Media: media, Data: data})
	return name
}

// identify returns nothing for an object that cannot be parsed.
func identify(sent body.Body) (namespace, name string) {
	object, _, _ := sent.Parse(codec.Of("meta.k8s.io/v1", reply.AsMetadata))
	return jsonx.String(object, "metadata", "namespace"), jsonx.String(object, "metadata", "name")
}
