package codec

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// An encoder turns canonical JSON into protobuf, without decoding it into maps. JSON has its members by name,
// protobuf wants them by number, and a message begins with its length. So the encoder reads the text once into
// a tree of pieces, and then writes those in order. No byte is moved again for each level that it lies below.
type encoder struct {
	in      jsonx.Scanner
	scalars []byte  // the fields that are not messages, each whole, in the order of the text
	open    []piece // the fields of the messages that are being read
	closed  []piece // the fields of the messages that have been read
	err     error
}

// A piece is one field on the wire: scalars[from:to], or a message of the fields closed[from:to].
type piece struct {
	field    *Field // set if a struct has it from an embedded one
	number   uint32
	from, to uint32
	size     uint32 // without a message's tag and length
	message  bool
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// AppendProto appends the protobuf message, without an envelope, of a normalized
// object in canonical JSON. If dst is too small, it grows by no more than is needed.
func (t *Type) AppendProto(dst, text []byte) ([]byte, error) {
	e := encoders.Get().(*encoder)
	*e = encoder{in: jsonx.Scanner{Text: text}, scalars: e.scalars[:0], open: e.open[:0], closed: e.closed[:0]}
	e.fields(t)
	err := e.err
	if err == nil {
		dst = e.write(slices.Grow(dst, sizeOf(e.open)), e.open)
	}
	const maxPooledText = 256 << 10
	if len(text) <= maxPooledText {
		e.in.Text = nil
		encoders.Put(e)
	}
	return dst, err
}

func sizeOf(pieces []piece) (n int) {
	for i := range pieces {
		if p := &pieces[i]; p.message {
			n += protowire.SizeTag(protowire.Number(p.number)) + protowire.SizeBytes(int(p.size))
		} else {
			n += int(p.size)
		}
	}
	return n
}

func (e *encoder) write(dst []byte, pieces []piece) []byte {
	for i := range pieces {
		if p := &pieces[i]; p.message {
			dst = e.write(appendLength(dst, uint64(p.number), int(p.size)), e.closed[p.from:p.to])
		} else {
			dst = append(dst, e.scalars[p.from:p.to]...)
		}
	}
	return dst
}

func appendLength(dst []byte, number uint64, length int) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(dst, number<<3|wireBytes), uint64(length))
}

// scalar makes a piece of what has been appended to the scalars.
func (e *encoder) scalar(number uint64, scalars []byte) {
	from, to := uint32(len(e.scalars)), uint32(len(scalars))
	e.scalars, e.open = scalars, append(e.open, piece{number: uint32(number), from: from, to: to, size: to - from})
}

func (e *encoder) integer(number uint64, x int64) {
	e.scalar(number, binary.AppendUvarint(binary.AppendUvarint(e.scalars, protowire.EncodeTag(protowire.Number(number), protowire.VarintType)), uint64(x)))
}

func (e *encoder) bytes(number uint64, data []byte) {
	e.scalar(number, append(appendLength(e.scalars, number, len(data)), data...))
}

// enclose makes one message of the open pieces from start on.
func (e *encoder) enclose(number uint64, start int) {
	p := piece{number: uint32(number), from: uint32(len(e.closed)), size: uint32(sizeOf(e.open[start:])), message: true}
	e.closed = append(e.closed, e.open[start:]...)
	p.to = uint32(len(e.closed))
	e.open = append(e.open[:start], p)
}

// check keeps the first error, and ends the reading.
func (e *encoder) check(t *Type, ok bool) {
	if !ok && e.err == nil {
		e.err = fmt.Errorf("codec: cannot encode the value before byte %d as %s", e.in.At, t.goName())
		e.in.At = len(e.in.Text)
	}
}

// peek returns the next byte of the text, or zero at its end.
func (e *encoder) peek() byte {
	if e.in.At < len(e.in.Text) {
		return e.in.Text[e.in.At]
	}
	return 0
}

func (e *encoder) take(c byte) bool {
	if e.peek() != c {
		return false
	}
	e.in.At++
	return true
}

// null consumes the present value if it is null.
func (e *encoder) null() bool {
	if e.peek() != 'n' {
		return false
	}
	e.in.Raw()
	return true
}

// first enters an object or an array, and reports whether it has a member. Null has none.
func (e *encoder) first(t *Type, opening, closing byte) bool {
	if e.null() {
		return false
	}
	e.check(t, e.take(opening))
	return e.err == nil && !e.take(closing)
}

// more moves on to the next member, or leaves the object or the array.
func (e *encoder) more(t *Type, closing byte) bool {
	if e.take(',') {
		return true
	}
	e.check(t, e.take(closing))
	return false
}

// text consumes a string and returns its contents. Null is empty.
func (e *encoder) text(t *Type) []byte {
	if e.null() {
		return nil
	}
	if e.peek() == '"' {
		rest := e.in.Text[e.in.At+1:]
		if end := bytes.IndexByte(rest, '"'); end >= 0 && bytes.IndexByte(rest[:end], '\\') < 0 {
			e.in.At += end + len(`""`)
			return rest[:end]
		}
	}
	value, _ := jsonx.Decode(e.in.Raw())
	s, ok := value.(string)
	e.check(t, ok)
	return []byte(s)
}

func (e *encoder) key(t *Type) []byte {
	key := e.text(t)
	e.check(t, e.take(':'))
	return key
}

// number consumes an integer. Null is zero.
func (e *encoder) number(t *Type) int64 {
	if e.null() {
		return 0
	}
	n, err := strconv.ParseInt(string(e.in.Raw()), 10, 64)
	e.check(t, err == nil)
	return n
}

// fields reads a struct. It leaves out nulls, and the members that protobuf does not have.
func (e *encoder) fields(t *Type) {
	start, byName := len(e.open), t.fields().byName
	for more := e.first(t, '{', '}'); more; more = e.more(t, '}') {
		f := byName[string(e.key(t))]
		if f == nil || f.Number == 0 || f.Owner != t && t.embedding(f) == nil || e.peek() == 'n' {
			e.in.Raw()
			continue
		}
		before := len(e.open)
		e.value(f.Number, f.Type)
		for i := before; f.Owner != t && i < len(e.open); i++ {
			e.open[i].field = f
		}
	}
	e.arrange(t, start)
}

// embedding returns the embedded struct in whose message protobuf holds a field, or nil.
func (t *Type) embedding(f *Field) *Field {
	for _, outer := range t.fields().wire {
		if outer.embedded && outer.Type.fields().byName[f.Name] == f {
			return outer
		}
	}
	return nil
}

// arrange orders a struct's pieces by number, and puts those of each embedded struct in a message.
func (e *encoder) arrange(t *Type, start int) {
	for {
		i := slices.IndexFunc(e.open[start:], func(p piece) bool { return p.field != nil && p.field.Owner != t })
		if i < 0 {
			break
		}
		outer := t.embedding(e.open[start+i].field)
		inside := func(p piece) int {
			if p.field != nil && outer.Type.fields().byName[p.field.Name] == p.field {
				return 1
			}
			return 0
		}
		slices.SortStableFunc(e.open[start:], func(a, b piece) int { return inside(a) - inside(b) })
		inner := start + slices.IndexFunc(e.open[start:], func(p piece) bool { return inside(p) == 1 })
		e.arrange(outer.Type, inner)
		e.enclose(outer.Number, inner)
	}
	slices.SortStableFunc(e.open[start:], func(a, b piece) int { return cmp.Compare(a.number, b.number) })
}

func (e *encoder) value(number uint64, t *Type) {
	switch t.Form {
	case String:
		e.bytes(number, e.text(t))
	case Bool:
		raw := e.in.Raw()
		set := string(raw) == "true"
		e.check(t, set || string(raw) == "false" || string(raw) == "null")
		e.integer(number, int64(protowire.EncodeBool(set)))
	case Int32, Int64:
		e.integer(number, e.number(t))
	case Float64:
		value := e.in.Value()
		f, ok := asFloat(value)
		e.check(t, ok || value == nil)
		e.scalar(number, binary.LittleEndian.AppendUint64(binary.AppendUvarint(e.scalars, number<<3|wireFixed64), math.Float64bits(f)))
	case Bytes:
		data, err := base64.StdEncoding.AppendDecode(nil, e.text(t))
		e.check(t, err == nil)
		e.bytes(number, data)
	case Map:
		for more := e.first(t, '{', '}'); more; more = e.more(t, '}') {
			start := len(e.open)
			e.bytes(1, e.key(t))
			e.value(2, t.Elem)
			e.enclose(number, start)
		}
	default:
		if t.Form == List && !t.wrapped {
			e.items(number, t)
			return
		}
		start := len(e.open)
		e.message(t)
		e.enclose(number, start)
	}
}

func (e *encoder) items(number uint64, t *Type) {
	for more := e.first(t, '[', ']'); more; more = e.more(t, ']') {
		e.value(number, t.Elem)
	}
}

// message reads a value that protobuf holds in a message.
func (e *encoder) message(t *Type) {
	if e.null() {
		return
	}
	switch t.Form {
	case Struct:
		e.fields(t)
	case List:
		e.items(1, t)
	case Union:
		e.union(t)
	case Time, MicroTime:
		when, err := time.Parse(time.RFC3339, string(e.text(t)))
		e.check(t, err == nil)
		e.integer(1, when.Unix())
		e.integer(2, int64(when.Nanosecond()))
	case Quantity:
		e.bytes(1, e.text(t))
	case IntOrString:
		if e.peek() == '"' {
			e.integer(1, 1)
			e.bytes(3, e.text(t))
		} else {
			e.integer(2, e.number(t))
		}
	case JSON:
		e.bytes(1, e.in.Raw())
	}
}

func (e *encoder) union(t *Type) {
	var f *Field
	switch e.peek() {
	case '{':
		f = t.member(map[string]any(nil))
	case '[':
		f = t.member([]any(nil))
	default:
		f = t.member(true)
	}
	e.check(t, f != nil)
	if f == nil {
		return
	}
	if allows := t.member(true); allows != nil && allows != f {
		e.integer(allows.Number, 1)
	}
	e.value(f.Number, f.Type)
}
