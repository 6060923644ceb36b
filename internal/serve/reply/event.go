package reply

import (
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

// Event appends a watch event.
func (e *Encoder) Event(dst []byte, eventType watch.EventType, it engine.Item) ([]byte, error) {
	return e.event(dst, eventType, func(dst []byte) ([]byte, error) { return e.object(dst, it) })
}

// ErrorEvent appends the event with which a watch fails.
func (e *Encoder) ErrorEvent(dst []byte, s *metav1.Status) ([]byte, error) {
	return e.event(dst, watch.Error, func(dst []byte) ([]byte, error) { return e.status(dst, s) })
}

// Bookmark appends a bookmark, which may be the one that ends a watch's initial events.
func (e *Encoder) Bookmark(dst []byte, revision int64, endsInitial bool) ([]byte, error) {
	object := kind.Object{"apiVersion": e.View.APIVersion, "kind": e.View.Resource.Name, "metadata": kind.Object{}}
	if endsInitial {
		jsonx.Set(object, "true", "metadata", "annotations", metav1.InitialEventsAnnotationKey)
	}
	if e.View.Resource.Traits.RoundTrips {
		if _, err := e.View.Form.Prune(object); err != nil {
			return nil, err
		}
	}
	return e.Event(dst, watch.Bookmark, engine.Item{Entry: store.NewEntry(storage.Key{}, revision, jsonx.AppendObject(nil, object)), Revision: revision})
}

func (e *Encoder) event(dst []byte, eventType watch.EventType, appendObject func([]byte) ([]byte, error)) ([]byte, error) {
	if e.Media == body.Protobuf {
		object, err := appendObject(nil)
		return appendFrame(dst, string(eventType), object), err
	}
	dst = append(append(append(dst, `{"type":"`...), eventType...), `","object":`...)
	dst, err := appendObject(dst)
	return append(dst, "}\n"...), err
}
