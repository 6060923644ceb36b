package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// A protobuf body is this mark, and a runtime.Unknown that holds the type and the message.
const mark = "k8s\x00"

func parseProtobuf(data []byte, codec kind.Codec) (kind.Object, error) {
	var envelope runtime.Unknown
	var err error
	switch {
	case len(data) == 0:
		err = errors.New("empty data")
	case !bytes.HasPrefix(data, []byte(mark)):
		err = fmt.Errorf("provided data does not appear to be a protobuf message, expected prefix %v", []byte(mark))
	case len(data) == len(mark):
		err = errors.New("empty body")
	default:
		err = envelope.Unmarshal(data[len(mark):])
	}
	if err != nil {
		return nil, UnrecognizedError{err}
	}
	if codec == nil {
		return nil, errors.New("the kind has no protobuf form")
	}
	object, err := codec.DecodeProto(envelope.Raw)
	if err != nil {
		return nil, err
	}
	object["apiVersion"], object["kind"] = envelope.APIVersion, envelope.Kind
	return object, nil
}

func appendField(dst []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(dst, number, protowire.BytesType), value)
}

func appendEnvelope(dst []byte, apiVersion, kindName string, message []byte) []byte {
	typeMeta := appendField(appendField(make([]byte, 0, 64), 1, []byte(apiVersion)), 2, []byte(kindName))
	dst = appendField(append(dst, mark...), 1, typeMeta)
	return appendField(appendField(appendField(dst, 2, message), 3, nil), 4, nil)
}

// appendFrame appends a watch event: its length, and a WatchEvent without an envelope.
func appendFrame(dst []byte, eventType string, object []byte) []byte {
	start := len(dst)
	dst = appendField(append(dst, 0, 0, 0, 0), 1, []byte(eventType))
	dst = protowire.AppendTag(dst, 2, protowire.BytesType)
	dst = protowire.AppendVarint(dst, uint64(protowire.SizeTag(1)+protowire.SizeBytes(len(object))))
	dst = appendField(dst, 1, object)
	binary.BigEndian.PutUint32(dst[start:], uint32(len(dst)-start-4))
	return dst
}
