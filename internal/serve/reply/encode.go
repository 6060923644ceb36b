package reply

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/object/codec"
)

// An Encoder writes the objects of one view in one form, for one request.
type Encoder struct {
	Form
	View *registry.View

	headed bool // whether a table has had its columns: a watch sends them once
}

// Object appends a whole reply that holds one object.
func (e *Encoder) Object(dst []byte, it engine.Item) ([]byte, error) {
	start := len(dst)
	dst, err := e.object(dst, it)
	if err != nil {
		return nil, err
	}
	return e.finish(dst, start)
}

// object appends an object in JSON, or in protobuf with its envelope.
func (e *Encoder) object(dst []byte, it engine.Item) ([]byte, error) {
	switch {
	case e.As == AsMetadataList && e.View.Resource.Traits.GoPackage != "":
		resource := e.View.Resource
		return nil, NotAcceptable("you requested PartialObjectMetadataList, but the requested object is not a list (*" + resource.Traits.GoPackage + "." + resource.Name + ")")
	case e.As == AsMetadataList:
		return nil, errors.New("content is not a list")
	case e.As == AsTable:
		dst = e.appendTableHead(dst, &metav1.ListMeta{ResourceVersion: version(it.Revision)})
		dst, err := e.appendRow(dst, it)
		return append(dst, "]}"...), err
	case e.Media != body.Protobuf:
		return e.appendJSON(dst, it)
	}
	message, err := e.appendMessage(make([]byte, 0, len(it.Entry.Data)), it)
	if e.As != "" {
		return appendEnvelope(dst, e.MetaVersion, AsMetadata, message), err
	}
	return appendEnvelope(dst, e.View.APIVersion, e.View.Resource.Name, message), err
}

// appendJSON appends the object, or only its metadata.
func (e *Encoder) appendJSON(dst []byte, it engine.Item) ([]byte, error) {
	if e.As == "" {
		return it.AppendJSON(dst), nil
	}
	object, err := it.Decode()
	return jsonx.AppendObject(dst, e.metadataOf(object)), err
}

func (e *Encoder) metadataOf(object kind.Object) kind.Object {
	return kind.Object{"apiVersion": e.MetaVersion, "kind": AsMetadata, "metadata": object["metadata"]}
}

func (e *Encoder) appendMessage(dst []byte, it engine.Item) ([]byte, error) {
	object, err := it.Decode()
	if err != nil {
		return nil, err
	}
	if e.As != "" {
		return codec.Of("meta.k8s.io/v1", AsMetadata).AppendProto(dst, e.metadataOf(object))
	}
	return e.View.Version.Codec.AppendProto(dst, object)
}

// finish turns the JSON at dst[start:] into the form's text.
func (f *Form) finish(dst []byte, start int) ([]byte, error) {
	switch {
	case f.Media == body.Protobuf:
		return dst, nil
	case (f.Media == body.YAML || f.Pretty) && !indentable(dst[start:]):
	case f.Media == body.YAML:
		text, err := yaml.JSONToYAML(dst[start:])
		return append(dst[:start], text...), err
	case f.Pretty:
		var text bytes.Buffer
		err := json.Indent(&text, dst[start:], "", "  ")
		return append(dst[:start], text.Bytes()...), err
	}
	return append(dst, '\n'), nil
}

// Status appends a whole reply that holds a Status.
func (f *Form) Status(dst []byte, s *metav1.Status) ([]byte, error) {
	start := len(dst)
	dst, err := f.status(dst, s)
	if err != nil {
		return nil, err
	}
	return f.finish(dst, start)
}

func (f *Form) status(dst []byte, s *metav1.Status) ([]byte, error) {
	s.APIVersion, s.Kind = "v1", "Status"
	if f.Media == body.Protobuf {
		message, err := s.Marshal()
		return appendEnvelope(dst, s.APIVersion, s.Kind, message), err
	}
	text, err := json.Marshal(s)
	return append(dst, text...), err
}

func version(revision int64) string {
	if revision == 0 {
		return ""
	}
	return strconv.FormatInt(revision, 10)
}
