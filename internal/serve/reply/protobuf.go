package reply

import (
	"context"
	"encoding/binary"
	"errors"
	"iter"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// envelopeEnd is the two empty fields that follow the message in an envelope.
const envelopeEnd = "\x1a\x00\x22\x00"

// texts holds buffers for the JSON that a message is made from.
var texts = sync.Pool{New: func() any { return new([]byte) }}

// appendLength appends a field up to its contents.
func appendLength(dst []byte, number protowire.Number, length int) []byte {
	return protowire.AppendVarint(protowire.AppendTag(dst, number, protowire.BytesType), uint64(length))
}

// fieldSize is the size of a field with a number below 16.
func fieldSize(length int) int { return 1 + protowire.SizeBytes(length) }

// An envelope names the type of the message that it holds, which has size bytes.
type envelope struct {
	apiVersion, kind string
	size             int
}

func (v envelope) typeSize() int { return fieldSize(len(v.apiVersion)) + fieldSize(len(v.kind)) }

// appendStart appends the envelope up to its message.
func (v envelope) appendStart(dst []byte) []byte {
	dst = appendLength(append(dst, body.ProtobufPrefix...), 1, v.typeSize())
	dst = append(appendLength(dst, 1, len(v.apiVersion)), v.apiVersion...)
	dst = append(appendLength(dst, 2, len(v.kind)), v.kind...)
	return appendLength(dst, 2, v.size)
}

// appendEventStart appends a watch event up to the envelope: its length, and the start of a WatchEvent.
func (v envelope) appendEventStart(dst []byte, eventType watch.EventType) []byte {
	size := len(body.ProtobufPrefix) + fieldSize(v.typeSize()) + fieldSize(v.size) + len(envelopeEnd)
	dst = binary.BigEndian.AppendUint32(dst, uint32(fieldSize(len(eventType))+fieldSize(fieldSize(size))))
	dst = append(appendLength(dst, 1, len(eventType)), eventType...)
	return appendLength(appendLength(dst, 2, fieldSize(size)), 1, size)
}

// protobufObject writes an object in its envelope, and as a watch event unless eventType is empty.
func (e *Encoder) protobufObject(b *Buffer, eventType watch.EventType, it engine.Item) error {
	message, err := e.message(it)
	if err != nil {
		return err
	}
	v := envelope{e.View.APIVersion, e.View.Resource.Name, len(message)}
	if e.As != "" {
		v.apiVersion, v.kind = e.MetaVersion, AsMetadata
	}
	if eventType != "" {
		b.Data = v.appendEventStart(b.Data, eventType)
	}
	b.Data = v.appendStart(b.Data)
	b.add(message)
	b.Data = append(b.Data, envelopeEnd...)
	return nil
}

// Enveloped returns a message as the whole of a reply.
func Enveloped(apiVersion, kind string, message []byte) []byte {
	return append(append(envelope{apiVersion, kind, len(message)}.appendStart(nil), message...), envelopeEnd...)
}

// appendProtobufStatus is protobufObject for a Status.
func appendProtobufStatus(dst []byte, eventType watch.EventType, s *metav1.Status) ([]byte, error) {
	message, err := s.Marshal()
	v := envelope{"v1", "Status", len(message)}
	if eventType != "" {
		dst = v.appendEventStart(dst, eventType)
	}
	return append(append(v.appendStart(dst), message...), envelopeEnd...), err
}

// protobufList goes over the items twice, as the envelope begins with the size of them all.
// It keeps no message meanwhile: the entries do, for all readers.
func (e *Encoder) protobufList(b *Buffer, apiVersion, name string, meta *metav1.ListMeta, entries iter.Seq2[*store.Entry, error]) error {
	head, err := meta.Marshal()
	if err != nil {
		return err
	}
	v := envelope{apiVersion, name, fieldSize(len(head))}
	var listed []*store.Entry
	for entry, err := range entries {
		var message []byte
		if err == nil {
			message, err = e.message(engine.Item{Entry: entry, Revision: entry.Revision})
		}
		if err != nil {
			return err
		}
		listed, v.size = append(listed, entry), v.size+fieldSize(len(message))
	}
	b.Data = append(appendLength(v.appendStart(b.Data), 1, len(head)), head...)
	for _, entry := range listed {
		message, err := e.message(engine.Item{Entry: entry, Revision: entry.Revision})
		if err != nil {
			return err
		}
		b.Data = appendLength(b.Data, 2, len(message))
		b.add(message)
		if err := b.spill(); err != nil {
			return err
		}
	}
	b.Data = append(b.Data, envelopeEnd...)
	return nil
}

// message returns the object, or only its metadata, without an envelope. The bytes must not be modified.
func (e *Encoder) message(it engine.Item) ([]byte, error) {
	if e.Unshared {
		return e.encode(it)
	}
	key := store.SlotKey{View: e.View, Form: "protobuf", Revision: it.Revision}
	if e.As != "" {
		key.Form = "metadata in protobuf"
	}
	derived, err := it.Entry.Slot(key).Get(context.Background(), func() (store.Derived, error) { // a wait is for computing alone
		message, err := e.encode(it)
		return store.Derived{Encoding: message}, err
	})
	return derived.Encoding, err
}

func (e *Encoder) encode(it engine.Item) ([]byte, error) {
	t := codec.TypeOf(e.View.Version.Codec)
	if e.As != "" {
		t = codec.Lookup("meta.k8s.io/v1", AsMetadata)
	}
	if t == nil {
		return nil, errors.New("the kind has no type in protobuf")
	}
	text := texts.Get().(*[]byte)
	head, rest, end := e.splitJSON((*text)[:0], it)
	*text = append(append(head, rest...), end...)
	message, err := t.AppendProto(nil, *text)
	if cap(*text) <= SpillSize {
		texts.Put(text)
	}
	return message, err
}
