package gotype

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// Encode returns the object of a struct, which shares nothing with it that can be changed.
func (t *Type) Encode(v reflect.Value) (map[string]any, error) {
	value, err := t.encode(v)
	object, _ := value.(map[string]any)
	return object, err
}

func (t *Type) encode(v reflect.Value) (any, error) {
	switch t.class {
	case boolean:
		return v.Bool(), nil
	case text:
		return v.String(), nil
	case signed:
		return v.Int(), nil
	case unsigned:
		if v.Uint() > math.MaxInt64 {
			return nil, fmt.Errorf("%d is above the largest integer that an object can hold", v.Uint())
		}
		return int64(v.Uint()), nil
	case float:
		// By way of its text, the float32 0.1 does not become 0.10000000149011612.
		f, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, t.goType.Bits()), 64)
		return jsonx.Normalize(f)
	case pointer:
		if v.IsNil() {
			return nil, nil
		}
		return t.elem.encode(v.Elem())
	case list:
		return t.encodeList(v)
	case mapping:
		return t.encodeMap(v)
	case structure:
		return t.encodeStruct(v)
	}
	if v.Kind() == reflect.Slice && v.IsNil() && !has[json.Marshaler](t.goType) {
		return "", nil // no bytes
	}
	data, err := json.Marshal(addressOf(v))
	if err != nil {
		return nil, err
	}
	return jsonx.Decode(data)
}

func (t *Type) encodeList(v reflect.Value) (_ []any, err error) {
	items := make([]any, v.Len())
	for i := range items {
		if items[i], err = t.elem.encode(v.Index(i)); err != nil {
			return nil, fmt.Errorf("item %d: %w", i, err)
		}
	}
	return items, nil
}

func (t *Type) encodeMap(v reflect.Value) (_ map[string]any, err error) {
	object := make(map[string]any, v.Len())
	for key, item := range v.Seq2() {
		if object[key.String()], err = t.elem.encode(item); err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
	}
	return object, nil
}

func (t *Type) encodeStruct(v reflect.Value) (map[string]any, error) {
	object := map[string]any{}
	for i := range t.members {
		m := &t.members[i]
		if f := v.FieldByIndex(m.index); !m.omits(f) {
			value, err := m.encode(f)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", m.name, err)
			}
			if value != nil {
				object[m.name] = value
			}
		}
	}
	return object, nil
}

type zeroer interface{ IsZero() bool }

// omits reports whether the member's json tag leaves a value out.
func (m *member) omits(v reflect.Value) bool {
	switch kind := v.Kind(); {
	case m.omitEmpty && (kind == reflect.Slice || kind == reflect.Map) && v.Len() == 0:
		return true
	case m.omitEmpty && kind != reflect.Struct && v.IsZero():
		return true
	case !m.omitZero:
		return false
	case kind == reflect.Pointer && v.IsNil():
		return true
	}
	if z, ok := addressOf(reflect.Indirect(v)).(zeroer); ok {
		return z.IsZero()
	}
	return v.IsZero()
}

// addressOf returns a pointer, which has all of a type's methods. For a value in a map it points to a copy.
func addressOf(v reflect.Value) any {
	if v.CanAddr() {
		return v.Addr().Interface()
	}
	p := reflect.New(v.Type())
	p.Elem().Set(v)
	return p.Interface()
}
