package codec

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A message adds at most two levels to the JSON. These bounds keep the whole
// within the 10,000 levels that a stored object can be read with.
const (
	maxMessageDepth = 2000
	maxJSONDepth    = 5000
)

var (
	errDepth     = errors.New("proto: exceeded max depth")
	errNotFinite = errors.New("proto: a number is not finite")
)

// decodeStruct merges a message into object.
func decodeStruct(t *Type, message []byte, object map[string]any, depth int) error {
	if depth > maxMessageDepth {
		return errDepth
	}
	fields := t.fields().wire
	r := reader{t: t, rest: message}
	for rec := (record{}); r.tag(&rec); {
		f := fieldNumbered(fields, rec.number)
		switch {
		case f == nil:
			r.payload(&rec)
		case f.embedded:
			if r.expect(&rec, wireBytes, f.Name) {
				r.check(decodeStruct(f.Type, rec.data, object, depth+1))
			}
		default:
			var old any
			if f.Type.Form >= List {
				old = object[f.Name]
			}
			if v := r.field(f.Type, f.Name, &rec, old, depth); v == nil || f.holdsZero(v) {
				delete(object, f.Name)
			} else {
				object[f.Name] = v
			}
		}
	}
	return r.err
}

func fieldNumbered(fields []*Field, number uint64) *Field {
	if number <= uint64(len(fields)) && fields[number-1].Number == number {
		return fields[number-1]
	}
	i, ok := slices.BinarySearchFunc(fields, number, func(f *Field, n uint64) int { return cmp.Compare(f.Number, n) })
	if !ok {
		return nil
	}
	return fields[i]
}

func (r *reader) check(err error) {
	if err != nil {
		r.fail(err)
	}
}

// field reads a record's payload, and returns the field's value so far.
func (r *reader) field(t *Type, name string, rec *record, old any, depth int) any {
	if t.Form == List && !t.wrapped {
		list, _ := old.([]any)
		return r.items(t.Elem, name, rec, list, depth)
	}
	if !r.expect(rec, t.wireType(), name) {
		return nil
	}
	v, err := decodeValue(t, rec, old, depth+1)
	r.check(err)
	return v
}

func (r *reader) items(elem *Type, name string, rec *record, list []any, depth int) []any {
	if rec.wire != wireBytes || elem.wireType() != wireVarint {
		return append(list, r.field(elem, name, rec, nil, depth))
	}
	r.payload(rec)
	packed := reader{rest: rec.data}
	for len(packed.rest) > 0 {
		list = append(list, decodeVarint(elem, packed.varint()))
	}
	r.check(packed.err)
	return list
}

func decodeVarint(t *Type, x uint64) any {
	switch t.Form {
	case Bool:
		return x != 0
	case Int32:
		return int64(int32(x))
	}
	return int64(x)
}

// text replaces what is not UTF-8, as writing it in JSON would.
func text(data []byte) string { return strings.ToValidUTF8(string(data), "\uFFFD") }

func decodeValue(t *Type, rec *record, old any, depth int) (any, error) {
	switch t.Form {
	case String:
		return text(rec.data), nil
	case Bool, Int32, Int64:
		return decodeVarint(t, rec.scalar), nil
	case Float64:
		f := math.Float64frombits(binary.LittleEndian.Uint64(rec.data))
		if math.IsNaN(f) || math.IsInf(f, 0) {
			return nil, errNotFinite
		}
		return fromFloat(f), nil
	case Bytes:
		return base64.StdEncoding.EncodeToString(rec.data), nil
	case Struct, Map:
		object, _ := old.(map[string]any)
		if object == nil {
			object = map[string]any{}
		}
		if t.Form == Map {
			return object, decodeEntry(t.Elem, rec.data, object, depth)
		}
		return object, decodeStruct(t, rec.data, object, depth)
	case List:
		return decodeWrapped(t, rec.data, depth)
	case Union:
		return decodeUnion(t, rec.data, depth)
	}
	return decodeLeaf(t, rec.data)
}

func decodeEntry(elem *Type, message []byte, object map[string]any, depth int) error {
	var key string
	var value any
	r := reader{t: elem, rest: message}
	for rec := (record{}); r.tag(&rec); {
		switch rec.number {
		case 1:
			r.expect(&rec, wireBytes, "key")
			key = text(rec.data)
		case 2:
			value = r.field(elem, "value", &rec, nil, depth)
		default:
			r.payload(&rec)
		}
	}
	object[key] = value
	return r.err
}

func decodeWrapped(t *Type, message []byte, depth int) (any, error) {
	list := []any{}
	r := reader{t: t, rest: message}
	for rec := (record{}); r.tag(&rec); {
		if rec.number == 1 {
			list = r.items(t.Elem, "items", &rec, list, depth)
		} else {
			r.payload(&rec)
		}
	}
	return list, r.err
}

func decodeUnion(t *Type, message []byte, depth int) (any, error) {
	members := map[string]any{}
	if err := decodeStruct(t, message, members, depth); err != nil {
		return nil, err
	}
	var v any
	if t.member(true) != nil {
		v = false
	}
	for _, f := range t.Fields() {
		if member := members[f.Name]; member != nil {
			v = member
		}
	}
	return v, nil
}

// decodeLeaf reads the small message of a type that JSON shows as a scalar, or as any value.
func decodeLeaf(t *Type, message []byte) (any, error) {
	var records [4]record
	r := reader{t: t, rest: message}
	for rec := (record{}); r.tag(&rec) && r.payload(&rec); {
		if rec.number < uint64(len(records)) {
			records[rec.number] = rec
		}
	}
	first := records[1]
	switch {
	case r.err != nil:
		return nil, r.err
	case t.Form == IntOrString && first.scalar == 1:
		return text(records[3].data), nil
	case t.Form == IntOrString:
		return int64(int32(records[2].scalar)), nil
	case t.Form == Quantity && first.data == nil:
		return "0", nil
	case t.Form == Quantity:
		return CanonicalQuantity(string(first.data))
	case t.Form == JSON:
		return decodeJSON(first.data)
	case len(message) == 0:
		return nil, nil
	case t.Form == Time:
		return formatTime(Time, time.Unix(int64(first.scalar), 0))
	}
	return formatTime(MicroTime, time.Unix(int64(first.scalar), int64(int32(records[2].scalar))))
}

func decodeJSON(data []byte) (any, error) {
	if len(data) == 0 {
		return nil, nil
	}
	v, err := jsonx.Decode(data)
	if err == nil && len(data) > maxJSONDepth && deeper(v, maxJSONDepth) {
		return nil, errDepth
	}
	return v, err
}

func deeper(v any, limit int) bool {
	switch v := v.(type) {
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return deeper(item, limit-1) })
	case map[string]any:
		for _, item := range v {
			if deeper(item, limit-1) {
				return true
			}
		}
	}
	return limit < 0
}
