package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Protobuf's wire types.
const (
	wireVarint = iota
	wireFixed64
	wireBytes
	wireStartGroup
	wireEndGroup
	wireFixed32
)

var (
	errOverflow = errors.New("proto: integer overflow")
	errLength   = errors.New("proto: negative length found during unmarshaling")
)

// A record is one field of a message, as the wire has it.
type record struct {
	number, wire uint64
	scalar       uint64
	data         []byte
}

// A reader reads the records of a message of type t. After a failure it has no more.
type reader struct {
	t    *Type
	rest []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.rest = nil
}

func (r *reader) varint() uint64 {
	x, n := binary.Uvarint(r.rest)
	switch {
	case n == 0:
		r.fail(io.ErrUnexpectedEOF)
	case n < 0:
		r.fail(errOverflow)
	default:
		r.rest = r.rest[n:]
	}
	return x
}

func (r *reader) take(n uint64) (data []byte) {
	switch {
	case int64(n) < 0:
		r.fail(errLength)
	case n > uint64(len(r.rest)):
		r.fail(io.ErrUnexpectedEOF)
	default:
		data, r.rest = r.rest[:n], r.rest[n:]
	}
	return data
}

// tag starts the next record, if there is one.
func (r *reader) tag(rec *record) bool {
	if len(r.rest) == 0 {
		return false
	}
	tag := r.varint()
	*rec = record{number: uint64(uint32(tag >> 3)), wire: tag & 7}
	if rec.wire == wireEndGroup {
		r.fail(fmt.Errorf("proto: %s: wiretype end group for non-group", r.t.ShortName()))
	} else if int32(rec.number) <= 0 {
		r.fail(fmt.Errorf("proto: %s: illegal tag %d (wire type %d)", r.t.ShortName(), int32(rec.number), tag))
	}
	return r.err == nil
}

// payload reads the rest of a record, and reports whether it was whole.
func (r *reader) payload(rec *record) bool {
	for groups, wire := 0, rec.wire; r.err == nil; wire = r.varint() & 7 {
		switch wire {
		case wireVarint:
			rec.scalar = r.varint()
		case wireFixed64:
			rec.data = r.take(8)
		case wireFixed32:
			rec.data = r.take(4)
		case wireBytes:
			rec.data = r.take(r.varint())
		case wireStartGroup:
			groups++
		case wireEndGroup:
			groups--
		default:
			r.fail(fmt.Errorf("proto: illegal wireType %d", wire))
		}
		if groups == 0 {
			break
		}
	}
	return r.err == nil
}

// expect is payload for a field that must have a certain wire type.
func (r *reader) expect(rec *record, wire uint64, name string) bool {
	if rec.wire != wire {
		if name == "metadata" {
			name = "ObjectMeta"
		}
		r.fail(fmt.Errorf("proto: wrong wireType = %d for field %s", rec.wire, strings.ToUpper(name[:1])+name[1:]))
	}
	return r.payload(rec)
}

func (t *Type) wireType() uint64 {
	switch t.Form {
	case Bool, Int32, Int64:
		return wireVarint
	case Float64:
		return wireFixed64
	}
	return wireBytes
}
