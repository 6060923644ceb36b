package codec

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// maxUnknown is the number of unknown fields that the reference names.
const maxUnknown = 100

// A step leads from a value to one inside it.
type step struct {
	owner *Type // with field, for a step into a struct
	field *Field
	key   string
	index int // for a step into a list; otherwise -1
}

// A normalizer walks one object. Maps have no order, so it walks on after a
// failure and reports the one that a decoder of sorted JSON would.
type normalizer struct {
	path    []step
	unions  int // how many unions the path leads through; inside one, unknown fields go unreported
	unknown []string
	spent   int // bytes of paths written, which bounds the work on deep input full of mistakes
	added   int // bytes of JSON, roughly, in the fields that were filled in

	err      error
	errPath  string
	errFatal bool
}

// maxSpent is far more than the paths of any real object's mistakes take.
const maxSpent = 1 << 20

// maxAdded is more than an object that can be stored holds. Three bytes of an empty item
// can stand for a struct with many fields, so without a bound a small body could fill all memory.
const maxAdded = 4 << 20

// usualDepth is more steps than most objects have.
const usualDepth = 12

var paths = sync.Pool{New: func() any { return new([usualDepth]step) }}

func normalize(t *Type, object map[string]any) ([]string, error) {
	if object == nil {
		return nil, errors.New("codec: no object")
	}
	room := paths.Get().(*[usualDepth]step)
	n := normalizer{path: room[:0]}
	n.object(t, object)
	clear(room[:]) // its keys would keep the object's text
	paths.Put(room)
	if n.err != nil {
		return nil, n.err
	}
	if n.added > maxAdded {
		return nil, errors.New("the defaults of its fields add more than 4 MiB to the object")
	}
	if err := checkTemplateCount(t, object); err != nil {
		return nil, err
	}
	slices.Sort(n.unknown)
	return n.unknown[:min(len(n.unknown), maxUnknown)], nil
}

// checkTemplateCount reads an annotation of a DaemonSet into a number, as the reference does when it decodes one.
func checkTemplateCount(t *Type, object map[string]any) (err error) {
	if t.ShortName() != "DaemonSet" {
		return nil
	}
	if count, ok := jsonx.Get(object, "metadata", "annotations", "deprecated.daemonset.template.generation").(string); ok {
		_, err = strconv.ParseInt(count, 10, 64)
	}
	return err
}

func (n *normalizer) object(t *Type, object map[string]any) {
	m := t.fields()
	for key, sent := range object {
		f := m.byName[key]
		if f == nil {
			n.noteUnknown(key)
			delete(object, key)
			continue
		}
		if s, ok := sent.(string); ok && s != "" && f.Type.Form == String {
			continue
		}
		v := sent
		if v != nil {
			n.path = append(n.path, step{owner: t, field: f, key: key, index: -1})
			v = n.value(f.Type, v)
			n.path = n.path[:len(n.path)-1]
		}
		if v == nil || f.holdsZero(v) && !n.keepsEmpty(t, f) {
			delete(object, key)
		} else if !inPlace(f.Type, sent) {
			object[key] = v
		}
	}
	for _, f := range m.filled {
		if _, ok := object[f.Name]; !ok && n.added <= maxAdded {
			n.added += len(f.Name) + len(`"":{},`)
			object[f.Name] = n.absent(f)
		}
	}
}

// inPlace reports whether a value that fits a type is normalized where it lies, and so need not be stored again.
func inPlace(t *Type, v any) bool {
	switch v := v.(type) {
	case map[string]any:
		return v != nil
	case []any:
		return t.Form == List
	case bool, int64:
		return t.Form == Bool || t.Form == Int32 || t.Form == Int64
	}
	return false
}

// holdsZero reports whether a field with the value is as good as absent. An empty list or
// map is, because the reference answers with what it has stored, in protobuf.
func (f *Field) holdsZero(v any) bool {
	if f.Pointer || f.Type.wrapped { // protobuf tells an empty wrapped list from an absent one
		return false
	}
	switch f.Type.Form {
	case String, Bool, Int32, Int64, Float64, List, Map:
		return isZero(v)
	case Bytes:
		return f.OmitEmpty && isZero(v)
	}
	return false
}

// keepsEmpty reports whether an empty list or map is more than an absent one. That is so in a few
// fields of a CustomResourceDefinition, which the reference stores in JSON or refuses even when empty,
// and of a Pod or a claim, whose kinds drop them wherever the reference does not refuse them.
func (n *normalizer) keepsEmpty(t *Type, f *Field) bool {
	switch f.Name {
	case "limits", "claims":
		return t.ShortName() == "ResourceRequirements"
	case "requests":
		return t.ShortName() == "ResourceRequirements" || t.ShortName() == "VolumeResourceRequirements"
	case "ports", "resizePolicy":
		return t.ShortName() == "EphemeralContainer"
	case "overhead":
		return t.ShortName() == "PodSpec"
	case "resourceClaimStatuses":
		return t.ShortName() == "PodStatus"
	case "supplementalGroups":
		return t.ShortName() == "PodSecurityContext"
	case "finalizers", "managedFields", "ownerReferences":
		if depth := len(n.path); t.ShortName() == "ObjectMeta" && depth > 0 && n.path[depth-1].owner != nil {
			holder := n.path[depth-1].owner.ShortName()
			return holder == "PersistentVolumeClaimTemplate" || holder == "ResourceClaimTemplateSpec"
		}
	case "dependencies":
		return t.ShortName() == "JSONSchemaProps"
	case "allOf", "anyOf", "oneOf", "enum", "definitions", "patternProperties", "x-kubernetes-list-map-keys":
		// At the root of a version's schema they rule out a status. The kind drops them where there is none.
		depth := len(n.path)
		return t.ShortName() == "JSONSchemaProps" && depth == 5 && n.path[depth-1].key == "openAPIV3Schema"
	case "conditions", "storedVersions":
		return t.ShortName() == "CustomResourceDefinitionStatus"
	}
	return false
}

func isZero(v any) bool {
	switch v := v.(type) {
	case string:
		return v == ""
	case bool:
		return !v
	case int64:
		return v == 0
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	return v == nil
}

func (n *normalizer) absent(f *Field) any {
	switch {
	case f.defaulted():
		return f.Default
	case f.Pointer, f.Type.wrapped:
		return nil
	}
	return n.zero(f.Type)
}

// zero returns the JSON of a type's zero value.
func (n *normalizer) zero(t *Type) any {
	switch t.Form {
	case String:
		return ""
	case Bool:
		return false
	case Int32, Int64, Float64, IntOrString:
		return int64(0)
	case Quantity:
		return "0"
	case Struct:
		object := map[string]any{}
		n.object(t, object)
		return object
	case List:
		if t.wrapped {
			return []any{}
		}
	}
	return nil
}

// value returns the normal form of v, which is not nil. It returns nil after a failure.
func (n *normalizer) value(t *Type, v any) any {
	if v = n.asJSON(t, v); v == nil {
		return nil
	}
	switch t.Form {
	case Struct, Map:
		object, ok := v.(map[string]any)
		switch {
		case !ok:
			return n.mismatch(describe(v), t.goName(), false)
		case t.Form == Struct:
			n.object(t, object)
		default:
			n.entries(t.Elem, object)
		}
		return v
	case List:
		list, ok := v.([]any)
		if !ok {
			return n.mismatch(describe(v), t.goName(), false)
		}
		for i, item := range list {
			list[i] = n.element(t.Elem, item, step{index: i})
		}
		return v
	case Union:
		return n.union(t, v)
	}
	return n.scalar(t, v)
}

// asJSON converts a value of another Go type, which a kind's function may have set. It looks inside
// a value only if the type does not say what is there, and takes the tracker's field sets on trust.
func (n *normalizer) asJSON(t *Type, v any) any {
	if len(n.path) > jsonx.MaxDepth {
		return n.fail(true, func() error { return errors.New("json: exceeded max depth") })
	}
	looksInside := t.Form == JSON && t.Name != "meta.v1.FieldsV1"
	switch value := v.(type) {
	case string, bool, int64:
		return v
	case []any:
		if !looksInside {
			return v
		}
	case map[string]any:
		if value != nil && !looksInside {
			return v
		}
	}
	v, err := jsonx.Normalize(v)
	if err != nil {
		return n.fail(true, func() error { return err })
	}
	return v
}

func (n *normalizer) entries(elem *Type, object map[string]any) {
	for key, v := range object {
		if _, ok := v.(string); !ok || elem.Form != String {
			object[key] = n.element(elem, v, step{key: key, index: -1})
		}
	}
}

func (n *normalizer) element(t *Type, v any, s step) any {
	if v != nil {
		n.path = append(n.path, s)
		v = n.value(t, v)
		n.path = n.path[:len(n.path)-1]
	}
	switch {
	case v != nil:
		return v
	case t.Form == Bytes:
		return ""
	}
	return n.zero(t)
}

// member returns the member of a union that can hold v, or nil.
func (t *Type) member(v any) *Field {
	form := Struct
	switch v.(type) {
	case map[string]any:
	case []any:
		form = List
	case bool:
		form = Bool
	default:
		return nil
	}
	for _, f := range t.Fields() {
		if f.Type.Form == form {
			return f
		}
	}
	return nil
}

func (n *normalizer) union(t *Type, v any) any {
	f := t.member(v)
	if f == nil {
		if t.member(true) != nil {
			return n.fail(true, func() error { return errors.New("boolean or JSON schema expected") })
		}
		return nil
	}
	if f.Type.Form == List && isZero(v) {
		return nil
	}
	n.unions++
	v = n.value(f.Type, v)
	n.unions--
	return v
}

func (n *normalizer) noteUnknown(key string) {
	if n.unions > 0 || n.spent > maxSpent {
		return
	}
	if len(n.path) > 0 {
		key = n.pathText() + "." + key
	}
	n.spent += len(key)
	n.unknown = append(n.unknown, key)
}

func (n *normalizer) pathText() string {
	var b []byte
	for i, s := range n.path {
		if s.index >= 0 {
			b = append(strconv.AppendInt(append(b, '['), int64(s.index), 10), ']')
			continue
		}
		if i > 0 {
			b = append(b, '.')
		}
		b = append(b, s.key...)
	}
	return string(b)
}

// fail records a failure at the present path, and returns nil. A fatal one comes from a
// type that decodes itself, which ends the reference's decoding, and so hides the others.
func (n *normalizer) fail(fatal bool, err func() error) any {
	fatal = fatal || n.unions > 0
	if n.err != nil && (n.spent > maxSpent || n.errFatal && !fatal) {
		return nil
	}
	path := n.pathText()
	n.spent += len(path)
	if n.err == nil || fatal && !n.errFatal || path < n.errPath {
		n.err, n.errPath, n.errFatal = err(), path, fatal
	}
	return nil
}

// mismatch records encoding/json's error for a value of the wrong type.
func (n *normalizer) mismatch(found, want string, fatal bool) any {
	return n.fail(fatal, func() error {
		var owner string
		var names []string
		for _, s := range n.path {
			if s.field == nil {
				continue
			}
			owner, names = s.owner.ShortName(), append(names, s.key)
			if t := s.field.Type; t.Form == Union || t.Form == Map && t.Elem.Form == Union {
				break // the error names the field as the outermost decoder sees it
			}
		}
		return fmt.Errorf("json: cannot unmarshal %s into Go struct field %s.%s of type %s", found, owner, strings.Join(names, "."), want)
	})
}

func describe(v any) string {
	switch v.(type) {
	case string:
		return "string"
	case bool:
		return "bool"
	case int64, float64:
		return "number"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return fmt.Sprintf("%T", v)
}
