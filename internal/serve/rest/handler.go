package rest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/serve/reply"
)

// A Handler serves every resource path.
type Handler struct {
	Engine *engine.Engine

	flushes atomic.Int64 // counts the writes to all watchers on the network
}

// An Outcome is what the audit log and the metrics learn of a request besides its reply.
type Outcome struct {
	// View is set if the path was that of a resource which exists.
	View *registry.View
	// Result, Page or Err is what the request was answered with, unless it was a watch.
	Result *engine.Result
	Page   *engine.Page
	Err    error
	// Body is the request's, if it was read.
	Body []byte
	// Annotations are those of admission.
	Annotations map[string]string
}

// A call is one request being answered.
type call struct {
	*Request
	w       http.ResponseWriter
	r       *http.Request
	engine  *engine.Engine
	outcome *Outcome
	flushes *atomic.Int64

	ref  admission.Ref
	view *registry.View
	sub  *kind.Subresource // nil for the object itself, status and scale
	form reply.Form
}

// Serve answers a request that has been authorized.
func (h *Handler) Serve(w http.ResponseWriter, r *http.Request, what *Request, outcome *Outcome) {
	c := &call{Request: what, w: w, r: r, engine: h.Engine, outcome: outcome, flushes: &h.flushes, form: reply.Form{Media: body.JSON}}
	c.ref = admission.Ref{Group: c.Group, Version: c.Version, Resource: c.Resource, Subresource: c.Subresource}
	if c.Named {
		c.ref.Name = c.Name
	}
	if c.InNamespace {
		c.ref.Namespace = c.Namespace
	}
	var err error
	if c.Version != "" {
		c.view, err = h.Engine.View(r.Context(), &c.ref)
	}
	switch {
	case err != nil:
	case c.view != nil && c.inScope():
		err = c.serve()
	case h.Engine.Registry.Declares(c.Group) && c.view != nil && !c.Named && !c.InNamespace:
		err = methodNotAllowed()
	case h.Engine.Registry.Declares(c.Group):
		err = engine.NoSuchResource()
	default:
		http.NotFound(w, r)
	}
	if err != nil {
		c.fail(err)
	}
}

// Connects reports whether a request is for a subresource that its kind declares with Connect.
func Connects(e *engine.Engine, r *Request) bool {
	if r.Subresource == "" {
		return false
	}
	resource := e.Registry.Find(e.Store.Snapshot(), r.Group, r.Resource)
	if resource == nil {
		return false
	}
	view := resource.View(r.Version)
	return view != nil && slices.ContainsFunc(view.Version.Subresources, func(s kind.Subresource) bool { return s.Name == r.Subresource && s.Connect != nil })
}

// inScope reports whether the path has a namespace if and only if it needs one.
func (c *call) inScope() bool {
	if c.InNamespace || !c.view.Resource.Namespaced {
		return c.InNamespace == c.view.Resource.Namespaced && (!c.InNamespace || c.Namespace != "")
	}
	return !c.Named && (c.Verb == "list" || c.Verb == "watch")
}

func (c *call) serve() error {
	handle, err := c.route()
	if warning := c.view.Version.Warning; warning != "" && (err == nil || c.view.Resource.Traits.ExtensionRoutes) {
		c.warn([]string{warning})
	}
	if err != nil {
		return err
	}
	c.outcome.View = c.view
	if problems := objectmeta.PathSegment(c.ref.Name, false); c.Named && len(problems) > 0 {
		return apierrors.NewBadRequest(fmt.Sprintf("Name parameter invalid: %q: %s", c.Name, strings.Join(problems, ", ")))
	}
	if c.sub == nil || c.sub.Connect == nil {
		if err := c.negotiate(); err != nil {
			return err
		}
	}
	return handle(c)
}

// route picks the function for the request's verb, from what the kind declares.
func (c *call) route() (func(*call) error, error) {
	resource, version := c.view.Resource, c.view.Version
	c.sub = c.view.Subresource(c.Subresource)
	verb, verbs := c.Verb, []string{"get", "update", "patch"}
	passesAllOn := c.sub != nil && slices.Contains(c.sub.Verbs, "delete") // only a proxy has that verb
	if c.r.Method == http.MethodHead && resource.Traits.GoPackage != "" && !passesAllOn {
		verb = "" // A HEAD is authorized as a GET, but the reference's built-in kinds have no route for it.
	}
	switch {
	case c.sub != nil && c.sub.Connect != nil:
		if slices.Contains(c.sub.Verbs, verb) || passesAllOn && c.r.Method == http.MethodOptions {
			return (*call).connect, nil
		}
		verbs = nil
	case c.HasSubpath && !resource.Traits.ExtensionRoutes:
		return nil, engine.NoSuchResource()
	case c.sub != nil && c.sub.Create != nil, resource.Review != nil && !c.Named:
		if verb == "create" {
			return (*call).post, nil
		}
		verbs = nil
	case c.sub != nil && c.sub.UpdateOnly:
		verbs = []string{"update"}
	case c.sub != nil, c.Subresource == "status" && version.Status, c.Subresource == "scale" && version.Scale != nil:
	case c.Subresource != "" && resource.Traits.ExtensionRoutes:
		return nil, apierrors.NewNotFound(resource.GroupResource(), c.Name)
	case c.Subresource != "", resource.Review != nil:
		return nil, engine.NoSuchResource()
	case resource.Traits.Computed != nil && verb == "get":
		return (*call).getComputed, nil
	case resource.Traits.Computed != nil && verb == "list":
		return (*call).listComputed, nil
	case resource.Traits.Computed != nil:
		verbs = nil
	case resource.Traits.ExtensionRoutes:
		verbs = []string{"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"}
	case c.Named:
		verbs = []string{"get", "watch", "update", "patch", "delete"}
	case resource.NoDeleteCollection:
		verbs = []string{"list", "watch", "create"}
	default:
		verbs = []string{"list", "watch", "create", "deletecollection"}
	}
	if !slices.Contains(verbs, verb) {
		if resource.Traits.ExtensionRoutes {
			return nil, apierrors.NewMethodNotSupported(resource.GroupResource(), verb)
		}
		return nil, methodNotAllowed()
	}
	return handlerOf(verb), nil
}

func handlerOf(verb string) func(*call) error {
	switch verb {
	case "get":
		return (*call).get
	case "list":
		return (*call).list
	case "watch":
		return (*call).watch
	case "create":
		return (*call).create
	case "update":
		return (*call).update
	case "patch":
		return (*call).patch
	case "delete":
		return (*call).delete
	default:
		return (*call).deleteCollection
	}
}

func methodNotAllowed() error {
	err := status.New(http.StatusMethodNotAllowed, metav1.StatusReasonMethodNotAllowed, "the server does not allow this method on the requested resource")
	err.ErrStatus.Details = &metav1.StatusDetails{}
	return err
}
