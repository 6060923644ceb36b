package gotype

import (
	"encoding"
	"encoding/json"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/codec"
)

// maxFaults bounds the errors of one object.
const maxFaults = 100

// Decode returns the struct of an object, which shares nothing with it that can be changed. A value that does not
// fit its Go type is reported, and left zero. Fields that the struct lacks are passed over.
func (t *Type) Decode(object map[string]any) (reflect.Value, field.ErrorList) {
	into := t.New()
	errs := t.decode(object, into)
	for _, err := range errs {
		err.Field = strings.TrimPrefix(err.Field, ".")
	}
	slices.SortFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Field, b.Field) })
	return into, errs
}

// decode reports its errors with paths that start at the value, so that a sound object costs no path.
func (t *Type) decode(value any, into reflect.Value) field.ErrorList {
	if value == nil {
		return nil
	}
	switch t.class {
	case pointer:
		into.Set(reflect.New(t.elem.goType))
		return t.elem.decode(value, into.Elem())
	case opaque:
		if err := t.decodeOpaque(value, into); err != nil {
			into.SetZero()
			return invalid(value, err.Error())
		}
		return nil
	}
	switch v := value.(type) {
	case bool:
		if t.class == boolean {
			into.SetBool(v)
			return nil
		}
	case string:
		if t.class == text {
			into.SetString(v)
			return nil
		}
	case float64:
		if n, whole := jsonx.Whole(v); whole && t.class != float {
			return t.decode(n, into)
		}
		if t.class == float && !into.OverflowFloat(v) {
			into.SetFloat(v)
			return nil
		}
	case int64:
		switch {
		case t.class == float:
			into.SetFloat(float64(v))
			return nil
		case t.class == signed && !into.OverflowInt(v):
			into.SetInt(v)
			return nil
		case t.class == unsigned && v >= 0 && !into.OverflowUint(uint64(v)):
			into.SetUint(uint64(v))
			return nil
		}
	case []any:
		if t.class == list {
			return t.decodeList(v, into)
		}
	case map[string]any:
		switch t.class {
		case mapping:
			return t.decodeMap(v, into)
		case structure:
			return t.decodeStruct(v, into)
		}
	}
	return invalid(value, fmt.Sprintf("must fit the type %s", t.goType.Kind()))
}

func (t *Type) decodeOpaque(value any, into reflect.Value) error {
	target := into.Addr().Interface()
	if text, ok := value.(string); ok {
		switch target := target.(type) {
		case *metav1.Time: // every object has one, so it is spared the way through JSON
			at, err := time.Parse(time.RFC3339, text)
			target.Time = at.Local()
			return err
		case *netip.Addr: // its UnmarshalText would copy the text twice
			if parsed, err := netip.ParseAddr(text); err == nil {
				*target = parsed
				return nil
			}
		case *resource.Quantity:
			if _, err := codec.CanonicalQuantity(strings.TrimSpace(text)); err != nil { // a vast exponent would take hours
				return err
			}
		case json.Unmarshaler:
		case encoding.TextUnmarshaler:
			return target.UnmarshalText([]byte(text))
		}
	}
	return kjson.UnmarshalCaseSensitivePreserveInts(jsonx.Append(nil, value), target)
}

func (t *Type) decodeList(items []any, into reflect.Value) (errs field.ErrorList) {
	if len(items) == 0 {
		into.Set(reflect.MakeSlice(t.goType, 0, 0))
	}
	into.Grow(len(items)) // one allocation, where MakeSlice has two
	into.SetLen(len(items))
	for i, item := range items {
		if found := t.elem.decode(item, into.Index(i)); found != nil {
			errs = addBelow(errs, "["+strconv.Itoa(i)+"]", found)
		}
	}
	return errs
}

func (t *Type) decodeMap(object map[string]any, into reflect.Value) (errs field.ErrorList) {
	if t.isTextMap() {
		texts := make(map[string]string, len(object))
		for name, value := range object {
			if text, ok := value.(string); ok {
				texts[name] = text
			}
		}
		if len(texts) == len(object) {
			into.Set(reflect.ValueOf(texts))
			return nil
		}
	}
	into.Set(reflect.MakeMapWithSize(t.goType, len(object)))
	key, item := reflect.New(t.goType.Key()).Elem(), t.elem.New()
	for name, value := range object {
		key.SetString(name)
		item.SetZero()
		if found := t.elem.decode(value, item); found != nil {
			errs = addBelow(errs, "["+name+"]", found)
		}
		into.SetMapIndex(key, item)
	}
	return errs
}

func (t *Type) decodeStruct(object map[string]any, into reflect.Value) (errs field.ErrorList) {
	for i := range t.members {
		m := &t.members[i]
		if value := object[m.name]; value != nil {
			if found := m.decode(value, into.FieldByIndex(m.index)); found != nil {
				errs = addBelow(errs, "."+m.name, found)
			}
		}
	}
	return errs
}

func invalid(value any, why string) field.ErrorList {
	return field.ErrorList{{Type: field.ErrorTypeInvalid, BadValue: value, Detail: why}}
}

// addBelow appends errors that were found one step further down.
func addBelow(errs field.ErrorList, step string, found field.ErrorList) field.ErrorList {
	for _, err := range found[:min(len(found), maxFaults-len(errs))] {
		err.Field = step + err.Field
		errs = append(errs, err)
	}
	return errs
}
