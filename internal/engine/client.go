package engine

import (
	"context"
	"maps"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
)

// SystemWrite returns a Write by the server itself.
func SystemWrite(ref admission.Ref, change Change) *Write {
	return &Write{
		Ref: ref, Change: change, Manager: "kube-apiserver", FieldValidation: metav1.FieldValidationIgnore, system: true,
		User: auth.User{Name: "system:apiserver", Groups: []string{"system:masters", "system:authenticated"}},
	}
}

// Client returns the engine as plugins, kinds and controllers call it.
func (e *Engine) Client() admission.Client { return client{engine: e} }

// DirectClient is Client without admission: see kind.Request.Direct.
func (e *Engine) DirectClient() admission.Client { return client{engine: e, direct: true} }

type client struct {
	admission.Client // nil; it lends the method that seals the interface
	engine           *Engine
	direct           bool // see kind.Request.Direct
}

func objectOf(result *Result, err error) (kind.Object, error) {
	if err != nil || result.Entry == nil {
		return nil, err
	}
	return registry.Decode(result.Entry)
}

func (c client) Get(ctx context.Context, ref admission.Ref) (kind.Object, error) {
	return objectOf(c.engine.Get(ctx, &ref, ""))
}

func (c client) List(ctx context.Context, ref admission.Ref) ([]kind.Object, error) {
	ref.Name = ""
	page, err := c.engine.List(ctx, &Query{Ref: ref})
	if err != nil {
		return nil, err
	}
	var objects []kind.Object
	for entry, err := range page.Entries {
		var object kind.Object
		if err == nil {
			object, err = registry.Decode(entry)
		}
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}

func (c client) Create(ctx context.Context, ref admission.Ref, object kind.Object) (kind.Object, error) {
	return objectOf(c.engine.create(ctx, ref, object, c.direct))
}

func (e *Engine) create(ctx context.Context, ref admission.Ref, object kind.Object, unwatched bool) (*Result, error) {
	view, err := e.mustView(ctx, &ref)
	if err != nil {
		return nil, err
	}
	if ref.Namespace == "" {
		ref.Namespace = jsonx.String(object, "metadata", "namespace")
	}
	typed := kind.Object{}
	if ref.Subresource == "" {
		typed["apiVersion"], typed["kind"] = view.APIVersion, view.Resource.Name
	}
	maps.Copy(typed, object)
	sent := body.Body{Media: body.JSON, Data: jsonx.AppendObject(nil, typed)}
	w := SystemWrite(ref, Create{sent})
	w.unwatched = unwatched
	if sub := view.Subresource(ref.Subresource); sub != nil && sub.Create != nil || view.Resource.Review != nil {
		return e.Act(ctx, w, sent)
	}
	if ref.Subresource != "" {
		return nil, NoSuchResource()
	}
	return e.Write(ctx, w)
}

// Seed creates one of the objects that a server starts with, if it is missing.
func (e *Engine) Seed(ctx context.Context, k *kind.Kind, object kind.Object) error {
	_, err := e.create(ctx, admission.Ref{Group: k.Group, Resource: k.Plural}, object, true)
	if apierrors.IsAlreadyExists(err) {
		return nil // another replica was first
	}
	return err
}

func (c client) Update(ctx context.Context, ref admission.Ref, change func(kind.Object) error) (kind.Object, error) {
	view, err := c.engine.mustView(ctx, &ref)
	if err != nil {
		return nil, err
	}
	w := SystemWrite(ref, edit(change))
	sub := view.Subresource(ref.Subresource)
	w.unwatched, w.verbatim = c.direct || sub != nil && sub.Create != nil, c.direct
	return objectOf(c.engine.Write(ctx, w))
}

func (c client) Delete(ctx context.Context, ref admission.Ref, options metav1.DeleteOptions) error {
	w := SystemWrite(ref, nil)
	w.Delete, w.DryRun, w.unwatched = &options, len(options.DryRun) > 0, c.direct
	_, err := c.engine.Write(ctx, w)
	return err
}

func (c client) Authorize(ctx context.Context, r *auth.Request) (auth.Decision, error) {
	return c.engine.Authorizer.Authorize(ctx, r)
}

func (e *Engine) mustView(ctx context.Context, ref *admission.Ref) (*registry.View, error) {
	view, err := e.View(ctx, ref)
	if err == nil && view == nil {
		err = NoSuchResource()
	}
	return view, err
}
