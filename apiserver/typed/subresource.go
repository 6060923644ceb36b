package typed

import (
	"context"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/object/gotype"
	"github.com/coracle-k8s/coracle/schema"
)

// A Subresource is a path below each object, which is authorized as PLURAL/NAME. [Action] and [Stream] make one.
type Subresource[T any] struct {
	declare func(d *definition[T], version string) (kind.Subresource, error)
}

// Action returns a subresource to which clients POST an object of the struct In, whose name in Go is its kind. The
// schema comes from In, which needs no metadata. The client gets the input back, with the function's changes.
// A dry run checks the input, and does not call the function.
func Action[T, In any](name string, do func(ctx context.Context, r *Request[T], input *In) error) Subresource[T] {
	return Subresource[T]{func(d *definition[T], version string) (kind.Subresource, error) {
		return declareAction(d, version, name, do)
	}}
}

func declareAction[T, In any](d *definition[T], version, name string, do func(context.Context, *Request[T], *In) error) (kind.Subresource, error) {
	goType := reflect.TypeFor[In]()
	t, err := gotype.Of(goType)
	var root *schema.Schema
	if err == nil {
		root, _, err = t.Schema()
	}
	if err == nil && goType.Name() == "" {
		err = fmt.Errorf("%s needs a name", goType)
	}
	if err != nil {
		return kind.Subresource{}, fmt.Errorf("the input of its subresource %s: %w", name, err)
	}
	input := &kind.Kind{
		Group: d.declared.Group, Name: goType.Name(),
		Versions: []kind.Version{{Name: version, Schema: func() *schema.Schema { return root }}},
		Validate: func(_ context.Context, r *kind.Request) field.ErrorList {
			_, errs := t.Decode(r.Object)
			return errs
		},
	}
	create := func(ctx context.Context, r *kind.Request) (kind.Object, error) {
		request, err := d.requestBelow(ctx, r)
		if err != nil || r.DryRun {
			return r.Object, err
		}
		return r.Object, edit(t, root, r.Object, func(input *In) error { return do(ctx, request, input) })
	}
	return kind.Subresource{Name: name, Input: input, Create: create}, nil
}

// Stream returns a subresource that answers a GET, or the given verbs, with any content: see Connect in [kind.Subresource].
func Stream[T any](name string, serve func(ctx context.Context, r *Request[T]) error, verbs ...string) Subresource[T] {
	if len(verbs) == 0 {
		verbs = []string{"get"}
	}
	return Subresource[T]{func(d *definition[T], _ string) (kind.Subresource, error) {
		return kind.Subresource{Name: name, Verbs: verbs, Connect: func(ctx context.Context, r *kind.Request) error {
			request, err := d.requestBelow(ctx, r)
			if err != nil {
				return err
			}
			return serve(ctx, request)
		}}, nil
	}}
}

// requestBelow returns the request for a subresource, with the object that it belongs to.
func (d *definition[T]) requestBelow(ctx context.Context, r *kind.Request) (*Request[T], error) {
	stored, err := d.getStored(ctx, r)
	if err != nil {
		return nil, err
	}
	object, err := d.ownOf(stored)
	return &Request[T]{Request: r, Object: object}, err
}
