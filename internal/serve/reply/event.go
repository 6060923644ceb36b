package reply

import (
	"cmp"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// StreamType is the Content-Type of a watch.
func (f *Form) StreamType() (string, error) {
	switch f.Media {
	case body.JSON:
		return string(body.JSON), nil
	case body.Protobuf:
		return string(body.Protobuf) + ";stream=watch", nil
	}
	return "", NotAcceptable("only the following media types are accepted: application/json;stream=watch, application/vnd.kubernetes.protobuf;stream=watch")
}

// Event writes a watch event. If it cannot be encoded, nothing of it is written.
func (e *Encoder) Event(b *Buffer, eventType watch.EventType, it engine.Item) error {
	if err := e.checkSingle(); err != nil {
		return err
	}
	if e.Media == body.Protobuf {
		return cmp.Or(e.protobufObject(b, eventType, it), b.spill())
	}
	head, rest, end, err := e.splitObject(appendEventStart(b.Data, eventType), it)
	if err != nil {
		return err
	}
	b.Data = head
	b.add(rest)
	b.Data = append(append(b.Data, end...), "}\n"...)
	return b.spill()
}

func appendEventStart(dst []byte, eventType watch.EventType) []byte {
	return append(append(append(dst, `{"type":"`...), eventType...), `","object":`...)
}

// ErrorEvent appends the event with which a watch fails.
func (e *Encoder) ErrorEvent(dst []byte, s *metav1.Status) ([]byte, error) {
	s.APIVersion, s.Kind = "v1", "Status"
	if e.Media == body.Protobuf {
		return appendProtobufStatus(dst, watch.Error, s)
	}
	text, err := json.Marshal(s)
	return append(append(appendEventStart(dst, watch.Error), text...), "}\n"...), err
}

// Bookmark writes a bookmark, which may be the one that ends a watch's initial events.
func (e *Encoder) Bookmark(b *Buffer, revision int64, endsInitial bool) error {
	object := kind.Object{"apiVersion": e.View.APIVersion, "kind": e.View.Resource.Name, "metadata": kind.Object{}}
	if endsInitial {
		jsonx.Set(object, "true", "metadata", "annotations", metav1.InitialEventsAnnotationKey)
	}
	if e.View.Resource.Traits.RoundTrips {
		if _, err := e.View.Form.Prune(object); err != nil {
			return err
		}
	}
	return e.Event(b, watch.Bookmark, engine.Item{Entry: store.NewEntry(storage.Key{}, revision, jsonx.AppendObject(nil, object)), Revision: revision})
}
