package celenv

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/coracle-k8s/coracle/internal/jsonx"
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
func (o *object) typeOf(name string) *Type {
	if o.t.kind == mapKind {
		return o.t.elem
	}
	return o.t.properties[name]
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
	t := o.typeOf(name)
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
		if o.typeOf(name) == nil {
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

// Equal compares every field, those that expressions cannot name included.
func (o *object) Equal(other ref.Val) ref.Val {
	p, ok := other.(*object)
	if !ok {
		return types.MaybeNoSuchOverloadErr(other)
	}
	if len(o.value) != len(p.value) {
		return types.False
	}
	for name, a := range o.value {
		b, found := p.value[name]
		if !found {
			return types.False
		}
		if equal := equalAs(o.typeOf(name), a, b); equal != types.True {
			return equal
		}
	}
	return types.True
}

// equalAs compares two JSON values of one type, which is nil for unknown fields.
func equalAs(t *Type, a, b any) ref.Val {
	if t == nil || t.kind == untypedKind {
		return types.Bool(jsonx.Equal(a, b))
	}
	if text, ok := a.(string); ok && t.kind == stringKind {
		return types.Bool(text == b)
	}
	return t.NativeToValue(a).Equal(t.NativeToValue(b))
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
