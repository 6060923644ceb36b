package typed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/object/gotype"
	"github.com/coracle-k8s/coracle/schema"
)

// A Client reads and writes the objects of one resource as values of T, and is safe for concurrent use. It reads the server's
// own cache, and sees every write that has returned. Its writes pass admission, and nothing is forbidden to it.
//
// The structs that it returns are the caller's, and have no managedFields. A namespace is empty for a kind that has none.
// The server's refusals are API errors, as package k8s.io/apimachinery/pkg/api/errors tells them apart.
type Client[T any] struct {
	server *engine.Client
	ref    admission.Ref
	goType *gotype.Type
	// err says why the Client cannot work. Every call returns it.
	err error
}

// NewClient returns a client for any resource that the server has, such as "v1" and "configmaps", or a CRD's.
// T needs only the fields that the program uses. The server is Server.Client() of package apiserver, or the Client of a request.
func NewClient[T any](server admission.Client, apiVersion, plural string) *Client[T] {
	version, errVersion := runtimeschema.ParseGroupVersion(apiVersion)
	c := &Client[T]{ref: admission.Ref{Group: version.Group, Version: version.Version, Resource: plural}}
	c.goType, c.err = describe(reflect.TypeFor[T]())
	if c.server, _ = server.(*engine.Client); c.server == nil {
		c.err = errors.New("the client was not given a server's Client")
	}
	if errVersion != nil || version.Version == "" {
		c.err = fmt.Errorf("%q is no apiVersion", apiVersion)
	}
	return c
}

// Client is [NewClient] for this kind.
func (k Kind[T]) Client(server admission.Client) *Client[T] {
	d := &definition[T]{Kind: k}
	if err := d.readNames(); err != nil {
		return &Client[T]{err: err}
	}
	return NewClient[T](server, runtimeschema.GroupVersion{Group: d.declared.Group, Version: d.Version}.String(), d.declared.Plural)
}

// view finds the resource, whose definition may come and go.
func (c *Client[T]) view(ctx context.Context) (*registry.View, error) {
	if c.err != nil {
		return nil, fmt.Errorf("typed: %w", c.err)
	}
	view, err := c.server.Engine().View(ctx, &c.ref)
	if err == nil && view == nil { // not a 404, which a caller would take for a missing object
		err = fmt.Errorf("typed: the server does not serve %q in %s", c.ref.Resource, runtimeschema.GroupVersion{Group: c.ref.Group, Version: c.ref.Version})
	}
	return view, err
}

// locate returns the view and the Ref of one object.
func (c *Client[T]) locate(ctx context.Context, namespace, name string) (*registry.View, admission.Ref, error) {
	ref := c.ref
	view, err := c.view(ctx)
	switch {
	case err != nil:
	case view.Resource.Namespaced && namespace == "":
		err = apierrors.NewBadRequest(fmt.Sprintf("the %s %q needs a namespace", view.Resource.Name, name))
	case view.Resource.Namespaced:
		ref.Namespace = namespace
	}
	ref.Name = name
	return view, ref, err
}

// decode passes on the error of the call that gave the object.
func (c *Client[T]) decode(object kind.Object, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	value, err := decode(c.goType, object)
	if err != nil {
		return nil, err
	}
	return pointerTo[T](value), nil
}

func decode(t *gotype.Type, object kind.Object) (reflect.Value, error) {
	value, errs := t.Decode(object)
	if errs != nil {
		return value, fmt.Errorf("typed: the object %q does not fit %s: %w", jsonx.String(object, "metadata", "name"), value.Type(), errs.ToAggregate())
	}
	return value, nil
}

// edit makes in an object the changes that a function makes to its struct.
func edit[T any](t *gotype.Type, root *schema.Schema, object kind.Object, change func(*T) error) error {
	before, err := decode(t, object)
	if err != nil {
		return err
	}
	after, _ := t.Decode(object)
	if err := change(pointerTo[T](after)); err != nil {
		return err
	}
	return t.Apply(gotype.Edit{Before: before, After: after, Schema: root, Fill: true}, object)
}

// Get returns an object.
func (c *Client[T]) Get(ctx context.Context, namespace, name string) (*T, error) {
	_, ref, err := c.locate(ctx, namespace, name)
	if err != nil {
		return nil, err
	}
	return c.decode(c.server.Get(ctx, ref))
}

// encode returns an object as JSON, and its Ref.
func (c *Client[T]) encode(ctx context.Context, object *T) (encoded kind.Object, ref admission.Ref, err error) {
	if err = c.err; err == nil {
		encoded, err = c.goType.Encode(reflect.ValueOf(cmp.Or(object, new(T))).Elem())
	}
	if err != nil {
		return nil, ref, fmt.Errorf("typed: %w", err)
	}
	_, ref, err = c.locate(ctx, jsonx.String(encoded, "metadata", "namespace"), jsonx.String(encoded, "metadata", "name"))
	return encoded, ref, err
}

// Create stores a new object, and returns it as it is stored.
func (c *Client[T]) Create(ctx context.Context, object *T) (*T, error) {
	sent, ref, err := c.encode(ctx, object)
	if err != nil {
		return nil, err
	}
	ref.Name = ""
	return c.decode(c.server.Create(ctx, ref, sent))
}

// Update calls change on the latest state, again after each lost race, and stores what it has changed. An error
// from change ends it, and is returned as it is. A status that is a subresource stays as it was.
func (c *Client[T]) Update(ctx context.Context, namespace, name string, change func(object *T) error) (*T, error) {
	return c.update(ctx, namespace, name, false, change)
}

// UpdateStatus is Update that stores only the status.
func (c *Client[T]) UpdateStatus(ctx context.Context, namespace, name string, change func(object *T) error) (*T, error) {
	return c.update(ctx, namespace, name, true, change)
}

func (c *Client[T]) update(ctx context.Context, namespace, name string, status bool, change func(*T) error) (*T, error) {
	view, ref, err := c.locate(ctx, namespace, name)
	if err != nil {
		return nil, err
	}
	if status {
		if !view.Version.Status {
			return nil, fmt.Errorf("typed: %s has no subresource status", view.Resource.Qualified)
		}
		ref.Subresource = "status"
	}
	var root *schema.Schema
	if view.Version.Schema != nil {
		root = view.Version.Schema()
	}
	return c.decode(c.server.Update(ctx, ref, func(object kind.Object) error { return edit(c.goType, root, object, change) }))
}

// CreateOrUpdate is Update that, if the object is missing, calls change on a T with only its namespace and name, and creates that.
func (c *Client[T]) CreateOrUpdate(ctx context.Context, namespace, name string, change func(object *T) error) (*T, error) {
	for raced := false; ; raced = true {
		found := false
		object, err := c.Update(ctx, namespace, name, func(object *T) error {
			found = true
			return change(object)
		})
		if found || !apierrors.IsNotFound(err) {
			return object, err
		}
		_, ref, err := c.locate(ctx, namespace, name)
		fresh, err := c.decode(kind.Object{"metadata": kind.Object{"namespace": ref.Namespace, "name": name}}, err)
		if err != nil {
			return nil, err
		}
		if err := change(fresh); err != nil {
			return nil, err
		}
		if object, err = c.Create(ctx, fresh); raced || !apierrors.IsAlreadyExists(err) {
			return object, err
		}
	}
}

// Delete deletes an object or, if a finalizer holds it, marks it. The garbage collector deletes what it owns. If the struct
// has a UID or a resourceVersion, as one that was read does, and the stored object has another, the error is a conflict.
func (c *Client[T]) Delete(ctx context.Context, object *T) error {
	judged, ref, err := c.encode(ctx, object)
	if err != nil {
		return err
	}
	var preconditions metav1.Preconditions
	if uid := jsonx.String(judged, "metadata", "uid"); uid != "" {
		preconditions.UID = new(types.UID(uid))
	}
	if version := jsonx.String(judged, "metadata", "resourceVersion"); version != "" {
		preconditions.ResourceVersion = &version
	}
	return c.server.Delete(ctx, ref, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground), Preconditions: &preconditions})
}
