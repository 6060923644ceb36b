package codec

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// An encoder writes protobuf from back to front, so that the length of a message
// is known by the time that it has to be written.
type encoder struct {
	buf     []byte // the caller's bytes, free space, and from pos on the output
	kept    int    // the length of the caller's bytes
	pos     int
	scratch []byte
	err     error
}

func newEncoder(dst []byte) encoder {
	return encoder{buf: dst[:cap(dst)], kept: len(dst), pos: cap(dst)}
}

func (e *encoder) finish() []byte { return e.buf[:e.kept+copy(e.buf[e.kept:], e.buf[e.pos:])] }

func (e *encoder) written() int { return len(e.buf) - e.pos }

// reserve returns the n bytes before the output, which become part of it.
func (e *encoder) reserve(n int) []byte {
	if e.pos-e.kept < n {
		buf := make([]byte, 2*len(e.buf)+n+512)
		copy(buf, e.buf[:e.kept])
		pos := len(buf) - e.written()
		copy(buf[pos:], e.buf[e.pos:])
		e.buf, e.pos = buf, pos
	}
	e.pos -= n
	return e.buf[e.pos : e.pos+n]
}

func (e *encoder) varint(x uint64) {
	if x < 0x80 {
		e.reserve(1)[0] = byte(x)
		return
	}
	var b [binary.MaxVarintLen64]byte
	n := binary.PutUvarint(b[:], x)
	copy(e.reserve(n), b[:n])
}

func (e *encoder) integer(number uint64, x int64) {
	e.varint(uint64(x))
	e.varint(number << 3) // wireVarint is zero
}

// enclose makes a field of what was written since the output had the length start.
func (e *encoder) enclose(number uint64, start int) {
	e.varint(uint64(e.written() - start))
	e.varint(number<<3 | wireBytes)
}

func put[T string | []byte](e *encoder, number uint64, data T) {
	start := e.written()
	copy(e.reserve(len(data)), data)
	e.enclose(number, start)
}

// as returns v as a T. Null is the zero value, and anything else a failure.
func as[T any](e *encoder, t *Type, v any) T {
	value, ok := v.(T)
	if !ok && v != nil {
		e.check(fmt.Errorf("codec: cannot encode %s as %s", describe(v), t.goName()))
	}
	return value
}

func (e *encoder) check(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *encoder) fields(t *Type, object map[string]any) {
	left := len(object)
	for _, f := range slices.Backward(t.fields().wire) {
		if f.embedded {
			e.value(f.Number, f.Type, object)
		} else if left > 0 {
			if v := object[f.Name]; v != nil {
				e.value(f.Number, f.Type, v)
				left--
			}
		}
	}
}

func (e *encoder) value(number uint64, t *Type, v any) {
	switch t.Form {
	case String:
		put(e, number, as[string](e, t, v))
	case Bool:
		var x int64
		if as[bool](e, t, v) {
			x = 1
		}
		e.integer(number, x)
	case Int32, Int64:
		e.integer(number, as[int64](e, t, v))
	case Float64:
		f, ok := asFloat(v)
		if !ok {
			f = as[float64](e, t, v)
		}
		binary.LittleEndian.PutUint64(e.reserve(8), math.Float64bits(f))
		e.varint(number<<3 | wireFixed64)
	case Bytes:
		var err error
		e.scratch, err = base64.StdEncoding.AppendDecode(e.scratch[:0], []byte(as[string](e, t, v)))
		e.check(err)
		put(e, number, e.scratch)
	case Map:
		e.entries(number, t.Elem, as[map[string]any](e, t, v))
	default:
		if t.Form == List && !t.wrapped {
			e.items(number, t, v)
			return
		}
		start := e.written()
		e.message(t, v)
		e.enclose(number, start)
	}
}

func (e *encoder) items(number uint64, t *Type, v any) {
	for _, item := range slices.Backward(as[[]any](e, t, v)) {
		e.value(number, t.Elem, item)
	}
}

func (e *encoder) entries(number uint64, elem *Type, object map[string]any) {
	keys := make([]string, 0, 16)
	for key := range object {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	for _, key := range slices.Backward(keys) {
		start := e.written()
		e.value(2, elem, object[key])
		put(e, 1, key)
		e.enclose(number, start)
	}
}

// message writes the inside of a value that protobuf holds in a message.
func (e *encoder) message(t *Type, v any) {
	if v == nil {
		return
	}
	switch t.Form {
	case Struct:
		e.fields(t, as[map[string]any](e, t, v))
	case List:
		e.items(1, t, v)
	case Union:
		f := t.member(v)
		if f == nil {
			e.check(fmt.Errorf("codec: cannot encode %s as %s", describe(v), t.goName()))
			return
		}
		e.value(f.Number, f.Type, v)
		if allows := t.member(true); allows != nil && allows != f {
			e.integer(allows.Number, 1)
		}
	case Time, MicroTime:
		when, err := time.Parse(time.RFC3339, as[string](e, t, v))
		e.check(err)
		e.integer(2, int64(when.Nanosecond()))
		e.integer(1, when.Unix())
	case Quantity:
		put(e, 1, as[string](e, t, v))
	case IntOrString:
		if s, ok := v.(string); ok {
			put(e, 3, s)
			e.integer(1, 1)
		} else {
			e.integer(2, as[int64](e, t, v))
		}
	case JSON:
		e.scratch = jsonx.Append(e.scratch[:0], v)
		put(e, 1, e.scratch)
	}
}
