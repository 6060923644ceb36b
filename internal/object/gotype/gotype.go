// Package gotype ties a program's Go structs to API objects. One description of a type gives its schema and moves
// values between it and decoded JSON, so the two cannot disagree.
//
// The JSON is that of encoding/json, with three differences: a member that would be null is left out, a nil slice or map
// that is not omitted is empty, and metadata has no managedFields, which only the server reads.
package gotype

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A class is how the values of a type appear in JSON.
type class int

const (
	boolean class = iota
	signed
	unsigned
	float
	text
	pointer
	list
	mapping
	structure
	// opaque values are read and written by the JSON library: those with methods for that, bytes, and any.
	opaque
)

// A Type describes a Go type. It is safe for concurrent use.
type Type struct {
	goType  reflect.Type
	class   class
	elem    *Type    // of a pointer, list or mapping
	members []member // of a structure
}

// A member is a field of a struct, or of a struct that is embedded in it.
type member struct {
	*Type
	name, goName        string
	index               []int
	tag                 reflect.StructTag
	omitEmpty, omitZero bool
}

// Of describes the struct of a whole object. Its error names the field that JSON cannot hold.
func Of(goType reflect.Type) (*Type, error) {
	t, err := describer{}.describe(goType, goType.Name())
	if err != nil {
		return nil, err
	}
	if t.class != structure {
		return nil, fmt.Errorf("%s must be a struct without JSON methods of its own", goType)
	}
	return t, nil
}

// CheckMetadata fails unless the struct has the metadata of a stored object.
func (t *Type) CheckMetadata() error {
	if m := t.member("metadata"); m == nil || !m.isMetadata() {
		return fmt.Errorf("%s needs a metav1.ObjectMeta with the tag `json:\"metadata\"`", t.goType)
	}
	return nil
}

// Has reports whether a struct has a field of this name in JSON.
func (t *Type) Has(name string) bool { return t.member(name) != nil }

// New returns a zero value that can be set.
func (t *Type) New() reflect.Value { return reflect.New(t.goType).Elem() }

func (t *Type) isMetadata() bool { return t.goType == reflect.TypeFor[metav1.ObjectMeta]() }

// isTextMap reports whether the type is that of labels and annotations, which are common enough to be spared reflection.
func (t *Type) isTextMap() bool { return t.goType == reflect.TypeFor[map[string]string]() }

func (t *Type) member(name string) *member {
	if i := slices.IndexFunc(t.members, func(m member) bool { return m.name == name }); i >= 0 {
		return &t.members[i]
	}
	return nil
}

// A describer holds the types that it has met, so that one may contain itself.
type describer map[reflect.Type]*Type

func (d describer) describe(goType reflect.Type, path string) (t *Type, err error) {
	if t = d[goType]; t != nil {
		return t, nil
	}
	t = &Type{goType: goType}
	d[goType] = t
	if t.class, err = classOf(goType); err != nil {
		return nil, fmt.Errorf("%s has the type %s: %w", path, goType, err)
	}
	switch t.class {
	case pointer, list, mapping:
		t.elem, err = d.describe(goType.Elem(), path)
	case structure:
		err = d.addMembers(t, goType, nil, path)
	}
	return t, err
}

// has reports whether a pointer to the type implements an interface.
func has[I any](goType reflect.Type) bool {
	return reflect.PointerTo(goType).Implements(reflect.TypeFor[I]())
}

func classOf(goType reflect.Type) (class, error) {
	writes := has[json.Marshaler](goType) || has[encoding.TextMarshaler](goType)
	reads := has[json.Unmarshaler](goType) || has[encoding.TextUnmarshaler](goType)
	switch {
	case reads, isBytes(goType), goType == reflect.TypeFor[json.Number]():
		return opaque, nil
	case writes:
		return 0, errors.New("it has a method to marshal it, and none to unmarshal it")
	}
	switch goType.Kind() {
	case reflect.Bool:
		return boolean, nil
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return signed, nil
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return unsigned, nil
	case reflect.Float32, reflect.Float64:
		return float, nil
	case reflect.String:
		return text, nil
	case reflect.Pointer:
		return pointer, nil
	case reflect.Slice:
		return list, nil
	case reflect.Struct:
		return structure, nil
	case reflect.Array:
		return 0, errors.New("use a slice")
	case reflect.Map:
		if goType.Key().Kind() != reflect.String {
			return 0, errors.New("a map's keys must be strings")
		}
		return mapping, nil
	case reflect.Interface:
		if goType.NumMethod() == 0 {
			return opaque, nil
		}
	}
	return 0, errors.New("JSON cannot hold it; the tag `json:\"-\"` leaves it out")
}

func isBytes(goType reflect.Type) bool {
	return goType.Kind() == reflect.Slice && goType.Elem().Kind() == reflect.Uint8 && !has[encoding.TextUnmarshaler](goType.Elem())
}

// addMembers adds to t the fields of a struct, which is t's own or is embedded in it at an index.
func (d describer) addMembers(t *Type, goType reflect.Type, at []int, path string) (err error) {
	for f := range goType.Fields() {
		tag, place := f.Tag.Get("json"), path+"."+f.Name
		words := strings.Split(tag, ",")
		m := member{
			name: words[0], goName: f.Name, index: slices.Concat(at, f.Index), tag: f.Tag,
			omitEmpty: slices.Contains(words[1:], "omitempty"), omitZero: slices.Contains(words[1:], "omitzero"),
		}
		switch {
		case tag == "-", t.isMetadata() && m.name == "managedFields":
		case f.Anonymous && m.name == "" && f.Type.Kind() == reflect.Struct:
			err = d.addMembers(t, f.Type, m.index, place)
		case f.Anonymous && m.name == "" && f.Type.Kind() == reflect.Pointer:
			err = fmt.Errorf("%s is an embedded pointer: embed the struct, or give it a name in its json tag", place)
		case !f.IsExported() && m.name != "":
			err = fmt.Errorf("%s has a json tag, but is not exported", place)
		case !f.IsExported():
		case m.name == "":
			err = fmt.Errorf("%s needs a name in its json tag", place)
		case slices.Contains(words[1:], "string"):
			err = fmt.Errorf("%s has the option string in its json tag, which is not supported", place)
		case t.Has(m.name):
			err = fmt.Errorf("%s has the name %q in JSON, and so has %s", place, m.name, t.member(m.name).goName)
		default:
			m.Type, err = d.describe(f.Type, place)
			t.members = append(t.members, m)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
