package celenv

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// An object is a JSON object, whether its type is a map or has properties.
type object struct {
	t     *Type
	value map[string]any
}

func (o *object) Type() ref.Type { return types.MapType }
func (o *object) Value() any     { return o.value }
func (o *object) Size() ref.Val  { return types.Int(len(o.value)) }

// typeOf returns nil for an unknown field.
func (t *Type) typeOf(name string) *Type {
	if t.kind == mapKind {
		return t.elem
	}
	return t.properties[name]
}

// Find takes a property by its identifier, and treats one that is null as absent.
func (o *object) Find(key ref.Val) (ref.Val, bool) {
	text, ok := key.(types.String)
	if !ok {
		return types.MaybeNoSuchOverloadErr(key), true
	}
	name := string(text)
	if unescaped, ok := o.t.names[name]; ok {
		name = unescaped
	}
	v, found := o.value[name]
	t := o.t.typeOf(name)
	if !found || t == nil || v == nil && o.t.kind == objectKind {
		return nil, false
	}
	return t.NativeToValue(v), true
}

func (o *object) Get(key ref.Val) ref.Val {
	if v, found := o.Find(key); found {
		return v
	}
	return types.ValOrErr(key, "no such key: %v", key)
}

func (o *object) Contains(key ref.Val) ref.Val {
	v, found := o.Find(key)
	if found && types.IsError(v) {
		return v
	}
	return types.Bool(found)
}

// Iterator yields the keys in order, so that a rule gives the same answer each time.
func (o *object) Iterator() traits.Iterator {
	keys := make([]string, 0, len(o.value))
	for name := range o.value {
		if o.t.typeOf(name) == nil {
			continue
		}
		if o.t.kind == objectKind {
			if identifier, ok := escape(name); ok {
				name = identifier
			}
		}
		keys = append(keys, name)
	}
	slices.Sort(keys)
	return types.NewStringList(types.DefaultTypeAdapter, keys).Iterator()
}

// Equal compares the number of fields, and then each of o's with the other's.
// As on the reference, that misses a field which takes the place of a null or an unknown one.
func (o *object) Equal(other ref.Val) ref.Val {
	m, ok := other.(traits.Mapper)
	if !ok {
		return types.MaybeNoSuchOverloadErr(other)
	}
	if m.Size() != o.Size() {
		return types.False
	}
	p, _ := other.(*object)
	for name, a := range o.value {
		var equal ref.Val
		if p != nil && p.t == o.t {
			equal = o.t.equalField(name, a, p.value)
		} else {
			equal = o.equalEntry(types.String(name), m)
		}
		if equal != types.True {
			return equal
		}
	}
	return types.True
}

// equalField compares a field's value with that in another object of the same type.
func (t *Type) equalField(name string, a any, other map[string]any) ref.Val {
	b, found := other[name]
	switch field := t.typeOf(name); {
	case field == nil:
		return types.Bool(!found || jsonx.Equal(a, b))
	case !found && t.kind == mapKind:
		return types.False
	case a == nil, b == nil, field.kind == untypedKind, field.kind == stringKind:
		return types.Bool(jsonx.Equal(a, b))
	default:
		return field.NativeToValue(a).Equal(field.NativeToValue(b))
	}
}

func (o *object) equalEntry(key ref.Val, other traits.Mapper) ref.Val {
	a, here := o.Find(key)
	b, there := other.Find(key)
	if !here || !there {
		return types.Bool(here == there)
	}
	return a.Equal(b)
}

func (o *object) ConvertToType(t ref.Type) ref.Val {
	switch t {
	case types.MapType:
		return o
	case types.TypeType:
		return types.MapType
	}
	return types.NewErr("type conversion error from '%s' to '%s'", o.Type(), t.TypeName())
}

func (o *object) ConvertToNative(t reflect.Type) (any, error) {
	if t.Kind() == reflect.Map {
		return o.value, nil
	}
	return nil, fmt.Errorf("type conversion error from '%s' to '%s'", o.Type(), t)
}
