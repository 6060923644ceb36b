package reply

import (
	"bytes"
	"iter"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// SpillSize is how much of a reply is gathered before any of it is sent.
const SpillSize = 128 << 10

// List appends a whole reply that holds a list. In JSON it hands dst to spill, and
// starts it afresh, whenever it has reached SpillSize: a list needs no more memory than that.
func (e *Encoder) List(dst []byte, meta *metav1.ListMeta, entries iter.Seq2[*store.Entry, error], spill func([]byte) error) ([]byte, error) {
	if e.As == AsMetadata {
		goType := "unstructured.UnstructuredList"
		if e.View.Resource.Traits.GoPackage != "" {
			goType = e.View.Resource.Traits.GoPackage + "." + e.View.Resource.ListName
		}
		return nil, NotAcceptable("you requested PartialObjectMetadata, but the requested object is a list (*" + goType + ")")
	}
	apiVersion, name := e.View.APIVersion, e.View.Resource.ListName
	if e.As != "" {
		apiVersion, name = e.MetaVersion, e.As
	}
	if e.Media == body.Protobuf {
		message, err := e.listMessage(meta, entries)
		return appendEnvelope(dst, apiVersion, name, message), err
	}

	appendItem := e.appendListItem
	if e.As == AsTable {
		dst, appendItem = e.appendTableHead(dst, meta), e.appendRow
	} else {
		dst = append(appendListHead(dst, apiVersion, name, meta, e.As == "" && !e.View.Resource.Traits.TypeImplied), `"items":[`...)
	}
	empty := true
	for entry, err := range entries {
		if !empty {
			dst = append(dst, ',')
		}
		if empty = false; err == nil {
			dst, err = appendItem(dst, engine.Item{Entry: entry, Revision: entry.Revision})
		}
		if err == nil && len(dst) >= SpillSize && e.Media == body.JSON && !e.Pretty {
			dst, err = dst[:0], spill(dst)
		}
		if err != nil {
			return nil, err
		}
	}
	if empty && e.As == AsMetadataList {
		return e.finish(append(dst[:len(dst)-1], "null}"...), 0)
	}
	return e.finish(append(dst, "]}"...), 0)
}

// appendListItem leaves out the apiVersion and kind of a typed object, as the reference does.
func (e *Encoder) appendListItem(dst []byte, it engine.Item) ([]byte, error) {
	start := len(dst)
	dst, err := e.appendJSON(dst, it)
	if err == nil && e.As == "" && e.View.Resource.Traits.TypeImplied {
		if i := bytes.Index(dst[start:], []byte(`"metadata":`)); i > 0 {
			dst = append(dst[:start+1], dst[start+i:]...)
		}
	}
	return dst, err
}

// appendListHead appends a list up to the key after its metadata. A list of
// custom resources shows its continue token even when it is empty.
func appendListHead(dst []byte, apiVersion, name string, meta *metav1.ListMeta, custom bool) []byte {
	dst = jsonx.AppendString(append(dst, `{"apiVersion":`...), apiVersion)
	dst = jsonx.AppendString(append(dst, `,"kind":`...), name)
	dst = jsonx.AppendString(append(dst, `,"metadata":{"resourceVersion":`...), meta.ResourceVersion)
	if custom || meta.Continue != "" {
		dst = jsonx.AppendString(append(dst, `,"continue":`...), meta.Continue)
	}
	if meta.RemainingItemCount != nil {
		dst = strconv.AppendInt(append(dst, `,"remainingItemCount":`...), *meta.RemainingItemCount, 10)
	}
	return append(dst, "},"...)
}

func (e *Encoder) listMessage(meta *metav1.ListMeta, entries iter.Seq2[*store.Entry, error]) ([]byte, error) {
	part, err := meta.Marshal()
	if err != nil {
		return nil, err
	}
	message := appendField(nil, 1, part)
	for entry, err := range entries {
		if err == nil {
			part, err = e.appendMessage(part[:0], engine.Item{Entry: entry, Revision: entry.Revision})
		}
		if err != nil {
			return nil, err
		}
		message = appendField(message, 2, part)
	}
	return message, nil
}
