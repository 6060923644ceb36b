package typed

import (
	"context"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/object/gotype"
)

// setDefaults leaves an object as it is if it cannot be decoded or converted, as validate refuses that.
func (d *definition[T]) setDefaults(_ context.Context, r *kind.Request) {
	v := d.versions[r.Version]
	before, err := d.read(r.Object, v, d.own, v)
	if err != nil {
		return
	}
	own, _ := d.read(r.Object, v, d.own)
	d.Default(pointerTo[T](own))
	if after, err := d.translate(own, d.own, v); err == nil {
		if err := v.Apply(gotype.Edit{Before: before, After: after, Schema: v.schema, Converted: v != d.own}, r.Object); err != nil {
			r.Object["default"] = failure{err}
		}
	}
}

// A failure stands in an object for what JSON cannot hold, such as NaN. A kind's
// Default returns no error, but the server refuses an object with such a value.
type failure struct{ err error }

func (f failure) MarshalJSON() ([]byte, error) { return nil, f.err }

func (d *definition[T]) validate(ctx context.Context, r *kind.Request) field.ErrorList {
	v := d.versions[r.Version]
	value, errs := v.Decode(r.Object)
	if errs == nil && v != d.stored {
		errs = d.checkStorable(r.Object, v)
	}
	if d.Validate == nil {
		return errs
	}
	request := &Request[T]{Request: r}
	if v == d.own {
		request.Object = pointerTo[T](value)
		if r.OldObject != nil {
			old, _ := v.Decode(r.OldObject) // an update may be what mends it
			request.OldObject = pointerTo[T](old)
		}
	} else if err := d.convertRequest(ctx, request, v); err != nil {
		if errs == nil {
			return notConvertible(d.own.name, err)
		}
		return errs
	}
	// Validate runs despite the errors, since the server lets through those that the stored object has too.
	// What it says about a value that could not be decoded is about a zero that nobody sent.
	undecoded := func(found *field.Error) bool {
		return slices.ContainsFunc(errs, func(err *field.Error) bool { return err.Field == found.Field })
	}
	return slices.Concat(errs, slices.DeleteFunc(slices.Clone(d.Validate(ctx, request)), undecoded))
}

// convertRequest gives a request at another version its objects, as they will be stored, and with T's defaults.
func (d *definition[T]) convertRequest(ctx context.Context, r *Request[T], v *version[T]) (err error) {
	object, previous := r.Request.Object, r.Request.OldObject
	if v != d.stored {
		previous, _ = d.getStored(ctx, r.Request) // it may be missing, or be what the update mends
		if object, err = d.convertOne(object, previous, v, d.stored); err != nil {
			return err
		}
	}
	if r.Object, err = d.ownOf(object); err != nil {
		return err
	}
	if r.Request.OldObject == nil {
		return nil
	}
	if previous != nil {
		r.OldObject, _ = d.ownOf(previous)
	}
	if r.OldObject == nil { // without a conversion, it has what the versions have in common
		old, _ := v.Decode(r.Request.OldObject)
		r.OldObject = pointerTo[T](d.own.Copy(v.Type, old))
	}
	return nil
}

// getStored returns the latest state of a request's object, at the version that is stored.
func (d *definition[T]) getStored(ctx context.Context, r *kind.Request) (kind.Object, error) {
	return r.Client.Get(ctx, admission.Ref{Group: d.declared.Group, Resource: d.declared.Plural, Namespace: r.Namespace, Name: r.Name})
}

// ownOf returns the T of an object at the version that is stored, with its defaults.
func (d *definition[T]) ownOf(stored kind.Object) (*T, error) {
	object, err := d.rewrite(stored, d.stored, d.own)
	if err == nil {
		err = d.own.schema.ApplyDefaults(object)
	}
	var value reflect.Value
	if err == nil {
		value, err = d.read(object, d.own)
	}
	if err != nil {
		return nil, err
	}
	if d.Default != nil {
		d.Default(pointerTo[T](value))
	}
	return pointerTo[T](value), nil
}
