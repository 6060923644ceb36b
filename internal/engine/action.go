package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/engine/status"
)

func (a *attempt) admitBothPhases(ctx context.Context, between func() error) error {
	if a.level != Admitted {
		return between()
	}
	chain, resource := a.engine.Admission, a.view.Resource.Qualified
	if err := chain.Mutate(ctx, resource, &a.admission); err != nil {
		return err
	}
	if err := between(); err != nil {
		return err
	}
	return chain.Validate(ctx, resource, &a.admission)
}

// Act answers a POST whose object is not stored: a review, or the input of a subresource such as eviction.
func (e *Engine) Act(ctx context.Context, w *Write, sent body.Body) (*Result, error) {
	a, err := e.begin(ctx, w, w.Namespace, w.Name)
	if err != nil {
		return nil, err
	}
	defer a.end()
	sub := a.view.Subresource(w.Subresource)
	if sub != nil {
		a.clientView = registry.Detached(sub.Input)
	}
	w.Change = Create{sent}
	if a.admission.Object, err = a.decode(ctx, sent); err != nil {
		return nil, err
	}
	if err := a.checkNamespace(a.admission.Object); err != nil {
		return nil, err
	}
	if sub == nil {
		dropServerFields(a.admission.Object)
		a.track(ctx, a.admission.Object)
	}
	a.dropDuplicateOwners("")
	a.describe()
	r := a.request()
	r.Version, r.Subresource, r.Direct = a.clientView.Version.Name, w.Subresource, &e.directClient
	defer func() { a.warn(r.Warnings...) }()
	err = a.admitBothPhases(ctx, func() error {
		r.Object = a.admission.Object
		if errs := a.clientView.Validate(ctx, r, nil); len(errs) > 0 {
			return status.Invalid(a.clientView.Resource.GroupKind(), "", errs)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	var answer kind.Object
	if sub != nil {
		answer, err = sub.Create(ctx, r)
	} else {
		err = a.view.Resource.Review(ctx, r)
		answer = r.Object
	}
	if err != nil {
		return nil, err
	}
	return a.answer(answer)
}

// answer returns what a review or an action gave, which is an object of its input's kind or a Status.
func (a *attempt) answer(object kind.Object) (*Result, error) {
	if object == nil || jsonx.String(object, "kind") == "Status" {
		s := &metav1.Status{Status: metav1.StatusSuccess}
		err := json.Unmarshal(jsonx.Append(nil, object), s)
		if s.Code == 0 {
			s.Code = http.StatusCreated
		}
		return &Result{Status: s, Created: true}, err
	}
	object["apiVersion"], object["kind"] = a.clientView.APIVersion, a.clientView.Resource.Name
	if err := a.clientView.Tidy(object); err != nil {
		return nil, apierrors.NewInternalError(err)
	}
	result := unstored(a.clientView, object, 0)
	result.Created = true
	return result, nil
}

// A Connector reaches what lies behind a subresource of a built-in kind, such as the kubelet that has a Pod's log.
// It is called as the subresource's Connect is. If the object is none of its own it says so, and the kind answers.
type Connector func(ctx context.Context, r *kind.Request) (handled bool, err error)

// A Responder has the two ways of answering that a [kind.Request] offers to a subresource's Connect.
type Responder interface {
	Respond(contentType string) io.Writer
	Handle(handler http.Handler)
}

// Connect answers a subresource such as exec: with an error, through the Responder, or with neither.
// Options are the request's. Admission sees them, unless the subresource can only be read, as a log can.
func (e *Engine) Connect(ctx context.Context, w *Write, options kind.Object, out Responder) error {
	a, err := e.begin(ctx, w, w.Namespace, w.Name)
	if err != nil {
		return err
	}
	defer a.end()
	sub := a.view.Subresource(w.Subresource)
	if slices.ContainsFunc(sub.Verbs, func(verb string) bool { return verb != "get" }) {
		name := cmp.Or(sub.Options, "ConnectOptions")
		a.clientView = registry.Detached(&kind.Kind{Group: a.view.Resource.Group, Name: name, Versions: []kind.Version{{Name: a.view.Version.Name}}})
		w.Change, a.admission.Object = Create{}, options
		options["apiVersion"], options["kind"] = a.view.APIVersion, name
		a.describe()
		a.admission.Operation, a.admission.Options = admission.Connect, nil
		if err := a.admitBothPhases(ctx, func() error { return nil }); err != nil {
			return err
		}
		if err := a.mayOpenStream(ctx, sub); err != nil {
			return err
		}
	}
	parent := a.snapshot.Get(a.key)
	if parent == nil {
		return notFound(a.view, w.Name)
	}
	r := a.request()
	r.Subresource, r.Object, r.Respond, r.Handle = w.Subresource, options, out.Respond, out.Handle
	if r.OldObject, err = a.view.Read(ctx, parent); err == nil {
		err = sub.Connect(ctx, r)
	}
	return err
}

// mayOpenStream wants the verb create for a subresource such as exec, which a WebSocket reaches with a GET. A proxy
// needs none, nor does a subresource of a program's own kind.
func (a *attempt) mayOpenStream(ctx context.Context, sub *kind.Subresource) error {
	if a.engine.Release.Until(34) || sub.Name == "proxy" || a.view.Resource.Evolves() {
		return nil
	}
	resource := a.view.Resource
	d, err := a.engine.Authorizer.Authorize(ctx, &auth.Request{
		User: a.User, Verb: "create", Group: resource.Group, Version: a.view.Version.Name,
		Resource: resource.Plural, Subresource: sub.Name, Namespace: a.Namespace, Name: a.Name,
	})
	if d.Verdict == auth.Allow {
		return nil
	}
	return apierrors.NewForbidden(resource.GroupResource(), a.Name, cmp.Or(err, errors.New(d.Reason)))
}
