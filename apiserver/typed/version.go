package typed

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"reflect"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/gotype"
	"github.com/coracle-k8s/coracle/schema"
)

// A Version is another version of the kind of T. [OtherVersion] makes one.
type Version[T any] struct {
	name   string
	goType reflect.Type
	// toOwn and fromOwn get structs that can be set.
	toOwn, fromOwn func(from, to reflect.Value) error
}

// OtherVersion returns a version whose objects are values of V, with the functions that convert them. When one is called,
// "to" already has the fields of the same name and kind of type, so it sets only those that differ. Either may be nil.
//
// An update keeps the stored fields that its version lacks. A write that the stored version cannot hold is refused.
// Of the metadata, a conversion can change only labels and annotations.
func OtherVersion[V, T any](name string, toT func(from *V, to *T) error, fromT func(from *T, to *V) error) Version[T] {
	return Version[T]{name: name, goType: reflect.TypeFor[V](), toOwn: byValues(toT), fromOwn: byValues(fromT)}
}

func byValues[A, B any](convert func(*A, *B) error) func(from, to reflect.Value) error {
	return func(from, to reflect.Value) error {
		if convert == nil {
			return nil
		}
		return convert(pointerTo[A](from), pointerTo[B](to))
	}
}

// A version is a Version that has been checked.
type version[T any] struct {
	Version[T]
	*gotype.Type
	schema *schema.Schema
}

// translate converts a struct between two versions, by way of T. The result may share parts with it, and may have changed those.
func (d *definition[T]) translate(value reflect.Value, from, to *version[T]) (reflect.Value, error) {
	if from == to {
		return value, nil
	}
	if from != d.own {
		own := d.own.Copy(from.Type, value)
		if err := from.toOwn(value, own); err != nil {
			return own, err
		}
		value = own
	}
	if to == d.own {
		return value, nil
	}
	result := to.Copy(d.own.Type, value)
	return result, to.fromOwn(value, result)
}

// read decodes an object of the first version, and translates it to each of the others in turn.
func (d *definition[T]) read(object kind.Object, route ...*version[T]) (reflect.Value, error) {
	value, errs := route[0].Decode(object)
	err := error(errs.ToAggregate())
	for i := 1; i < len(route) && err == nil; i++ {
		value, err = d.translate(value, route[i-1], route[i])
	}
	return value, err
}

// rewrite is read that encodes its result.
func (d *definition[T]) rewrite(object kind.Object, route ...*version[T]) (kind.Object, error) {
	value, err := d.read(object, route...)
	if err != nil {
		return nil, err
	}
	return route[len(route)-1].Encode(value)
}

func (d *definition[T]) convert(_ context.Context, c *kind.Conversion) error {
	for i, object := range c.Objects {
		apiVersion, name := jsonx.String(object, "apiVersion"), jsonx.String(object, "metadata", "name")
		from, to := d.versions[path.Base(apiVersion)], d.versions[path.Base(c.To)]
		if from == nil || to == nil {
			return fmt.Errorf("the %s %q cannot be converted from %s to %s: the kind lacks that version", d.declared.Name, name, apiVersion, c.To)
		}
		converted, err := d.convertOne(object, c.Previous, from, to)
		if err != nil {
			return fmt.Errorf("converting the %s %q from %s to %s: %w", d.declared.Name, name, from.name, to.name, err)
		}
		c.Objects[i] = converted
	}
	return nil
}

// convertOne returns an object at another version. Previous is the state at that version which it replaces, or nil.
func (d *definition[T]) convertOne(object, previous kind.Object, from, to *version[T]) (kind.Object, error) {
	converted, err := d.rewrite(object, from, to)
	if err != nil {
		return nil, err
	}
	metadata := kind.Object{}
	maps.Copy(metadata, jsonx.Map(object, "metadata"))
	for _, name := range [...]string{"labels", "annotations"} {
		if metadata[name] = jsonx.Get(converted, "metadata", name); metadata[name] == nil {
			delete(metadata, name)
		}
	}
	converted["metadata"] = metadata
	if previous == nil {
		return converted, nil
	}
	return d.keepUnseen(converted, previous, from, to)
}

// keepUnseen adds to an update that has been converted what the writer could not see of the previous state. If that
// would show at the writer's version, the update has replaced it, as when one choice of several gives way to another.
func (d *definition[T]) keepUnseen(converted, previous kind.Object, from, to *version[T]) (kind.Object, error) {
	before, errBefore := d.read(previous, to, from, to)
	after, errAfter := d.read(converted, to)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return nil, err
	}
	merged := jsonx.CloneObject(previous)
	if err := to.Apply(gotype.Edit{Before: before, After: after, Schema: to.schema, Converted: true}, merged); err != nil {
		return nil, err
	}
	merged["metadata"] = converted["metadata"]
	written, errWritten := d.rewrite(converted, to, from)
	shown, errShown := d.rewrite(merged, to, from)
	if errShown == nil && jsonx.Equal(content(written), content(shown)) {
		return merged, errWritten
	}
	return converted, errWritten
}

// checkStorable refuses an object that would not read back from the stored version as it was written.
func (d *definition[T]) checkStorable(object kind.Object, v *version[T]) field.ErrorList {
	written, errWritten := d.rewrite(object, v)
	shown, err := d.rewrite(object, v, d.stored, v)
	if err = cmp.Or(errWritten, err); err != nil {
		return notConvertible(d.stored.name, err)
	}
	if lost := gotype.Lost(nil, content(written), shown); lost != nil {
		return field.ErrorList{field.Forbidden(lost, "cannot be kept in "+d.stored.name+", the version that is stored")}
	}
	return nil
}

// content drops an object's apiVersion, kind and metadata, in place.
func content(object kind.Object) kind.Object {
	maps.DeleteFunc(object, func(name string, _ any) bool { return jsonx.IsHeader(name) })
	return object
}

func notConvertible(to string, err error) field.ErrorList {
	return field.ErrorList{field.Forbidden(field.NewPath("apiVersion"), fmt.Sprintf("the object cannot be converted to %s: %v", to, err))}
}
