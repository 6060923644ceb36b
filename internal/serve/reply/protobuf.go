package reply

import (
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/coracle-k8s/coracle/internal/engine/body"
)

func appendField(dst []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(dst, number, protowire.BytesType), value)
}

func appendEnvelope(dst []byte, apiVersion, kindName string, message []byte) []byte {
	typeMeta := appendField(appendField(make([]byte, 0, 64), 1, []byte(apiVersion)), 2, []byte(kindName))
	dst = appendField(append(dst, body.ProtobufPrefix...), 1, typeMeta)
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
