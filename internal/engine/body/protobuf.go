package body

import (
	"bytes"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// ProtobufPrefix begins a protobuf body. After it comes a runtime.Unknown that holds the type and the message.
const ProtobufPrefix = "k8s\x00"

func parseProtobuf(data []byte, codec kind.Codec) (kind.Object, error) {
	var envelope runtime.Unknown
	var err error
	switch {
	case len(data) == 0:
		err = errors.New("empty data")
	case !bytes.HasPrefix(data, []byte(ProtobufPrefix)):
		err = fmt.Errorf("provided data does not appear to be a protobuf message, expected prefix %v", []byte(ProtobufPrefix))
	case len(data) == len(ProtobufPrefix):
		err = errors.New("empty body")
	default:
		err = envelope.Unmarshal(data[len(ProtobufPrefix):])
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
